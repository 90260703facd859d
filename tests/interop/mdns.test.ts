import { join } from 'node:path';
import { encode } from 'dns-packet';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { announce, announcedBoard } from '../support/announcer';
import { peer } from '../support/peers';
import { privateComputer } from '../support/private-network';

const NOISE = 'Noise_NNpsk0_25519_ChaChaPoly_SHA256';
const fleet = Array.from({ length: 200 }, (_, at) => announcedBoard(`sensor-${at}`, `10.9.0.${at + 10}`));

let computer, user, house, barn, houseLan, withNoNetwork;
const resolve = (...names) => user.ask({ call: 'resolve', names });
const browse = () => user.ask({ call: 'browse' });
const allClosed = () => expect.poll(() => user.ask({ call: 'sockets' })).toBe(0);

beforeAll(async () => {
  computer = await privateComputer();
  user = await computer.start([
    process.execPath,
    '--import',
    'tsx',
    join(import.meta.dirname, 'fixtures/mdns-user.ts'),
  ]);
  withNoNetwork = [await browse(), ...(await resolve('pool-pump.local'))];
  houseLan = await computer.addLan('192.168.77');
  house = await announce(houseLan, [
    announcedBoard('pool-pump', '192.168.77.130', { txt: { friendly_name: 'Pool pümp', api_encryption: NOISE } }),
    announcedBoard('pool-pump', '192.168.77.130', { hasApi: false }),
    announcedBoard('fresh', '192.168.77.131', { port: 6054, txt: { api_encryption_supported: NOISE } }),
    announcedBoard('on_mqtt', '192.168.77.132', { hasApi: false }),
    { ...announcedBoard('printer', '192.168.77.133', { hasApi: false }), txt: { version: '1.0' } },
    announcedBoard('at-loopback', '127.0.0.1'),
    announcedBoard('at-computer', '192.168.77.1'),
  ]);
  barn = await announce(await computer.addLan('10.9.0'), fleet);
});
afterAll(() => computer.close());

test('a computer on no network says so', () => {
  const refusal = { code: 'mdns_unavailable', message: expect.stringContaining('on no network') };
  expect(withNoNetwork).toMatchObject([refusal, refusal]);
});

test('an address or an ordinary name is not asked for', async () => {
  const names = ['192.168.77.9', 'fd00::1', 'pump.example', 'local'];
  expect(await resolve(...names)).toEqual(names);
  expect(await resolve('two words.local')).toMatchObject([{ code: 'bad_request' }]);
  expect([await house.queries(), await user.ask({ call: 'sockets' })]).toEqual([[], 0]);
});

test('200 names go out in a few packets, and are not asked for again', async () => {
  const names = fleet.map(({ hostname }) => `${hostname}.local`);
  const addresses = fleet.map(({ address }) => address);
  expect(await resolve(...names)).toEqual(addresses);
  await allClosed();
  const firstTry = (await barn.queries()).slice(0, 4);
  expect(new Set(firstTry.flatMap((packet) => packet.names)).size).toBe(200);
  expect(Math.max(...firstTry.map(({ bytes }) => bytes))).toBeLessThanOrEqual(1400);

  expect(await resolve(...names, 'Sensor-0.LOCAL.')).toEqual([...addresses, addresses[0]]);
  expect(await barn.queries()).toEqual([]);
});

test('a board that moved is found again when its time to live is over', async () => {
  await house.add([announcedBoard('mover', '192.168.77.140', { hasApi: false, ttl: 1, txt: { version: '' } })]);
  expect(await resolve('mover.local')).toEqual(['192.168.77.140']);
  await house.add([announcedBoard('mover', '192.168.77.141', { hasApi: false, txt: { version: '' } })]);
  await expect.poll(() => resolve('mover.local')).toEqual(['192.168.77.141']);
});

test('silence and a senseless address are errors, and a caller who gives up does not fail another', async () => {
  const names = ['nobody.local', 'at-loopback.local', 'fresh.local', 'fresh.local'];
  expect(await user.ask({ call: 'resolve', names, ms: [60_000, 60_000, 1] })).toMatchObject([
    { code: 'mdns_no_answer', message: expect.stringContaining('Nothing answers to nobody.local') },
    { code: 'mdns_no_answer' },
    { name: 'TimeoutError' },
    '192.168.77.131',
  ]);
  expect(await user.ask({ call: 'browse', ms: 50 })).toMatchObject({ name: 'AbortError' });
  await allClosed();
});

test('boards on two networks are listed beside another responder, whatever else is sent', async () => {
  const neighbour = await announce({ ...computer, address: '192.168.77.1' }, [announcedBoard('here', '192.168.77.1')]);
  const name = 'in-pieces._esphomelib._tcp.local';
  const pieces = [
    { type: 'A', name: 'in-pieces.local', data: '192.168.77.150' },
    { type: 'TXT', name, data: ['version=2023.4.0'] },
    { type: 'SRV', name, data: { target: 'in-pieces.local', port: 6053 } },
  ].map((record) => encode({ type: 'response', answers: [{ ...record, ttl: 120 }] }));
  await house.answerWith([Buffer.from('not DNS'), pieces[2].subarray(0, 30), ...pieces]);

  const boards = await browse();
  await neighbour.stop();
  const usual = { mac: '24:0a:c4:00:00:01', version: '2026.10.0' };
  const withApi = { ...usual, hasApi: true, port: 6053, board: 'esp32dev', platform: 'ESP32', needsKey: false };
  expect(boards).toEqual([
    { ...withApi, hostname: 'fresh', address: '192.168.77.131', port: 6054 },
    { ...withApi, hostname: 'here', address: '192.168.77.1' },
    {
      hostname: 'in-pieces',
      address: '192.168.77.150',
      port: 6053,
      version: '2023.4.0',
      hasApi: true,
      needsKey: false,
    },
    { ...usual, hostname: 'on_mqtt', address: '192.168.77.132', port: 80, hasApi: false, needsKey: false },
    { ...withApi, hostname: 'pool-pump', address: '192.168.77.130', friendlyName: 'Pool pümp', needsKey: true },
    ...fleet.map(({ hostname, address }) => ({ ...withApi, hostname, address })),
  ]);
  await allClosed();
});

test('a network that the computer joins while a name is wanted is asked too', async () => {
  const lan = await computer.addLan('10.7.0');
  await announce(lan, [announcedBoard('late', '10.7.0.130')]);
  computer.ip(`address flush dev ${lan.name}`);
  const resolved = resolve('late.local');
  await expect.poll(async () => (await house.queries()).flatMap(({ names }) => names)).toContain('late.local.');
  computer.ip(`address add 10.7.0.1/24 dev ${lan.name}`);
  expect(await resolved).toEqual(['10.7.0.130']);
});

test('an update reaches a board by its .local name', async () => {
  const board = `require('net').createServer((socket) => socket.end(Buffer.of(0x8d)))
    .listen(3232, '192.168.77.132', () => console.log(true))`;
  await houseLan.start([process.execPath, '-e', board]);
  expect((await user.ask({ call: 'update', host: 'on_mqtt.local', port: 3232 })).message).toMatch(
    /only signed firmware/,
  );
});

test('a program that does not share the port is named as the cause', async () => {
  const hold = `import socket, sys\ns = socket.socket(type=socket.SOCK_DGRAM)\ns.bind(("", 5353))\nprint(1, flush=True)\nsys.stdin.read()`;
  await allClosed();
  const holder = await computer.start([peer('python'), '-c', hold]);
  expect((await browse()).message).toContain('another program keeps UDP port 5353');
  await holder.stop();
});
