import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, vi } from 'vitest';

/** The device's side of ESPHome's OTA protocol, version 1, with a password. */
export async function receiveUpdate(socket, password) {
  let unread = Buffer.alloc(0);
  socket.on('data', (bytes) => (unread = Buffer.concat([unread, bytes])));
  const take = async (count) => {
    while (unread.length < count) await once(socket, 'data');
    const taken = unread.subarray(0, count);
    unread = unread.subarray(count);
    return taken;
  };
  const say = (...bytes) => socket.write(Uint8Array.from(bytes));
  const nonce = '5'.repeat(64);
  await take(5);
  say(0x00, 1);
  await take(1);
  say(0x40, 0x02, ...Buffer.from(nonce));
  const expected = createHash('sha256')
    .update(`${password}${nonce}${await take(64)}`)
    .digest('hex');
  if (String(await take(64)) !== expected) return void say(0x82);
  say(0x41);
  const size = (await take(4)).readUInt32BE();
  say(0x42);
  await take(32);
  say(0x43);
  const image = await take(size);
  say(0x44, 0x45);
  await take(1);
  socket.end();
  return image;
}

/** Adds a device with OTA enabled, and plays its board on loopback. `state` is `listening`, `locked` or `stuck`. */
export async function otaDevice(core, name, fields) {
  const { devices } = core.features;
  await core.api.post('devices', { name, deviceDefinition: 'demo', otaEnabled: true, ...fields });
  const configuration = devices.configurationOf(name);
  const board = { state: 'listening', version: configuration.version, connections: 0, image: undefined };
  const server = createServer((socket) => {
    board.connections++;
    socket.on('error', () => {});
    if (board.state === 'stuck') return void socket.resume();
    const password = board.state === 'locked' ? 'another' : devices.devices.get(name).otaPassword;
    receiveUpdate(socket, password).then(
      (image) => (board.image = image),
      () => {},
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  // A free port, in place of the 3232 that real firmware listens on.
  const yaml = configuration.yaml.replace(/( +)- platform: esphome\n/, `$&$1  port: ${server.address().port}\n`);
  expect(yaml).not.toBe(configuration.yaml);
  const { configurationOf } = devices;
  const spy = vi
    .spyOn(devices, 'configurationOf')
    .mockImplementation((device) => (device === name ? { ...configuration, yaml } : configurationOf(device)));
  onTestFinished(() => {
    spy.mockRestore();
    server.close();
  });
  await core.services.broker.bus.publish(`esphome/discover/${name}`, JSON.stringify({ ip: '127.0.0.1', name }));
  await expect.poll(() => devices.stateOf(name).ip).toBe('127.0.0.1');
  return board;
}
