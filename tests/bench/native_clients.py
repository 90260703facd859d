"""`aioesphomeapi` on many boards: `native_clients.py KEY PORT...`. It answers each line with its count of states."""

import asyncio
import sys

from aioesphomeapi import APIClient, LogLevel

count = 0


def on_state(_state):
    global count
    count += 1


async def connect(port, key):
    client = APIClient("127.0.0.1", int(port), None, noise_psk=key or None)
    await client.connect(login=True)
    await client.device_info_and_list_entities()
    client.subscribe_states(on_state)
    client.subscribe_logs(lambda _line: None, LogLevel.LOG_LEVEL_DEBUG)
    return client


async def main(key, *ports):
    clients = [await connect(port, key) for port in ports]
    while clients and await asyncio.to_thread(sys.stdin.readline):
        print(count, flush=True)


asyncio.run(main(*sys.argv[1:]))
