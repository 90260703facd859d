import { once } from 'node:events';
import { connect } from 'node:net';

const field = (text) =>
  Buffer.concat([Buffer.of(Buffer.byteLength(text) >> 8, Buffer.byteLength(text) & 255), Buffer.from(text)]);

function packet(type, ...parts) {
  const body = Buffer.concat(parts);
  const length = body.length < 128 ? [body.length] : [(body.length & 127) | 128, body.length >> 7];
  return Buffer.concat([Buffer.of(type, ...length), body]);
}

export const PUBACK = 4;
export const PUBLISH = 3;

export const publishPacket = (topic, payload, id, retain = false) =>
  packet(
    (id ? 0x32 : 0x30) + Number(retain),
    field(topic),
    id ? Buffer.of(id >> 8, id & 255) : Buffer.alloc(0),
    Buffer.from(payload),
  );

/**
 * The least that an MQTT client can be, so that a benchmark's time goes to the broker. Packets must be under 16 KB.
 * A `will` is a topic and a retained payload. It counts what it receives by packet type, acknowledges QoS 1, and emits `counted` after each read.
 */
export async function rawClient(port, clientId, username, password, will) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true });
  const counts = Array.from({ length: 16 }, () => 0);
  let rest = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const acks = [];
    let at = 0;
    while (at + 2 <= bytes.length) {
      const isLong = bytes[at + 1] > 127;
      const body = at + (isLong ? 3 : 2);
      const end = body + (isLong ? (bytes[at + 1] & 127) + (bytes[at + 2] << 7) : bytes[at + 1]);
      if (end > bytes.length) break;
      if (bytes[at] === 0x20 && bytes[body + 1] !== 0) socket.destroy(new Error(`${username} was refused`));
      if (bytes[at] === 0x32) {
        const id = body + 2 + bytes.readUInt16BE(body);
        acks.push(0x40, 2, bytes[id], bytes[id + 1]);
      }
      counts[bytes[at] >> 4]++;
      at = end;
    }
    rest = bytes.subarray(at);
    if (acks.length > 0) socket.write(Buffer.from(acks));
    socket.emit('counted');
  });
  const ask = (bytes) => socket.write(bytes) && once(socket, 'counted');
  const fields = [clientId, ...(will ?? []), username, password].map(field);
  await ask(packet(0x10, field('MQTT'), Buffer.of(4, will ? 0xe6 : 0xc2, 0, 0), ...fields));
  return Object.assign(socket, {
    counts,
    subscribe: (filter, qos) => ask(packet(0x82, Buffer.of(0, 1), field(filter), Buffer.of(qos))),
  });
}
