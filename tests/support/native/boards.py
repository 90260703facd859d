"""Simulated boards that answer ESPHome's native API on loopback, driven by JSON lines.

Encrypted firmware cannot be built for the host, so this stands in for it. The Noise handshake is `noiseprotocol`'s,
and the messages are `aioesphomeapi`'s. Each request is answered with one line. A board's commands are `heard` lines.
"""

import asyncio
import base64
import contextlib
import json
import sys

from aioesphomeapi import api_pb2
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from cryptography.exceptions import InvalidTag
from google.protobuf.json_format import MessageToDict, ParseDict
from noise.connection import NoiseConnection

TYPES = {proto: number for number, proto in MESSAGE_TYPE_TO_PROTO.items()}
boards = {}


def say(**line):
    print(json.dumps(line), flush=True)


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def framed(body):
    return b"\x01" + len(body).to_bytes(2, "big") + body


class Session:
    def __init__(self, board, reader, writer):
        self.board, self.reader, self.writer = board, reader, writer
        self.noise = None
        self.is_subscribed = False

    async def read_varint(self):
        byte = (await self.reader.readexactly(1))[0]
        return byte if byte < 128 else byte & 127 | await self.read_varint() << 7

    async def read_frame(self):
        header = await self.reader.readexactly(3)
        if header[0] != 1:
            self.writer.write(framed(b"\x01Bad indicator byte"))
            raise ConnectionError
        return await self.reader.readexactly(int.from_bytes(header[1:], "big"))

    async def shake_hands(self):
        await self.read_frame()
        mac = self.board["mac"].replace(":", "").lower()
        self.writer.write(framed(f"\x01{self.board['name']}\0{mac}\0".encode()))
        noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
        noise.set_as_responder()
        noise.set_psks(base64.b64decode(self.board["key"]))
        noise.set_prologue(b"NoiseAPIInit\0\0")
        noise.start_handshake()
        try:
            noise.read_message((await self.read_frame())[1:])
        except InvalidTag as error:
            self.writer.write(framed(b"\x01Handshake MAC failure"))
            raise ConnectionError from error
        self.writer.write(framed(b"\0" + noise.write_message()))
        self.noise = noise

    async def read(self):
        if self.noise:
            plain = self.noise.decrypt(await self.read_frame())
            number, body = int.from_bytes(plain[:2], "big"), plain[4:]
        else:
            if await self.read_varint() != 0:
                self.writer.write(b"\0Bad indicator byte")
                raise ConnectionError
            length, number = await self.read_varint(), await self.read_varint()
            body = await self.reader.readexactly(length)
        return MESSAGE_TYPE_TO_PROTO[number].FromString(body)

    def send(self, messages):
        """In one write, as firmware batches them."""
        frames = []
        for name, fields in messages:
            message = ParseDict(fields, getattr(api_pb2, name)())
            number, body = TYPES[type(message)], message.SerializeToString()
            if self.noise:
                frames.append(
                    framed(self.noise.encrypt(number.to_bytes(2, "big") + len(body).to_bytes(2, "big") + body))
                )
            else:
                frames.append(b"\0" + varint(len(body)) + varint(number) + body)
        self.writer.write(b"".join(frames))

    def answer(self, name, fields):
        board = self.board
        if name == "HelloRequest":
            return [("HelloResponse", {"api_version_major": 1, "api_version_minor": 14, "name": board["name"]})]
        if name == "DeviceInfoRequest":
            return [("DeviceInfoResponse", {"name": board["name"], "mac_address": board["mac"], **board["info"]})]
        if name == "ListEntitiesRequest":
            return [*board["entities"], ("ListEntitiesDoneResponse", {})]
        if name == "SubscribeStatesRequest":
            self.is_subscribed = True
            return board["states"]
        if name in ("PingRequest", "DisconnectRequest"):
            return [(name.replace("Request", "Response"), {})]
        if name.endswith(("CommandRequest", "ServiceRequest")):
            say(heard=[name, fields], board=board["id"])
        return [("SwitchStateResponse", fields)] if name == "SwitchCommandRequest" else []

    async def run(self):
        self.board["sessions"].add(self)
        with contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
            if self.board.get("key"):
                await self.shake_hands()
            while True:
                message = await self.read()
                if not self.board.get("mute"):
                    self.send(self.answer(type(message).__name__, MessageToDict(message)))
        self.board["sessions"].discard(self)
        self.writer.close()


async def stream(seconds):
    """Each board counts up once a second on the sensor with key 1. They are spread over the second."""
    loop = asyncio.get_running_loop()
    began = loop.time()
    for count in range(1, seconds + 1):
        for at, board in enumerate(boards.values()):
            await asyncio.sleep(began + count - 1 + at / len(boards) - loop.time())
            for session in board["sessions"]:
                if session.is_subscribed:
                    session.send([("SensorStateResponse", {"key": 1, "state": count})])


async def obey(do, **request):
    if do == "stream":
        return await stream(request["seconds"])
    board = boards.setdefault(request["id"], {"sessions": set()})
    if do in ("start", "change"):
        board.update(request)
    if do == "start":
        board["server"] = await asyncio.start_server(
            lambda *streams: Session(board, *streams).run(), board.get("host", "127.0.0.1"), board.get("port", 0)
        )
        board["port"] = board["server"].sockets[0].getsockname()[1]
    if do == "stop":
        board["server"].close()
    for session in list(board["sessions"]):
        if do == "send" and session.is_subscribed:
            session.send(request["messages"])
        if do == "write":
            session.writer.write(bytes.fromhex(request["hex"]) * request["times"])
        if do == "stop":
            session.writer.close()
    return {"port": board["port"], "clients": len(board["sessions"])}


async def main():
    requests = asyncio.StreamReader(limit=1 << 24)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(requests), sys.stdin)
    async for line in requests:
        say(answer=await obey(**json.loads(line)))


asyncio.run(main())
