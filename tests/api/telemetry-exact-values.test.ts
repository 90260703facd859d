import { parse } from 'csv-parse/sync';
import { connectAsync } from 'mqtt';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { startTestCore } from '../support/core';
import { addDevice, deviceClient, passwordOf, uidOf } from '../support/mqtt';

const QOS1 = { qos: 1 };
const SENT = ['-5.5', '12345678901234567890', '1234e123', '1.10', '{"id":12345678901234567890,"v":1.10}'];

let core;
beforeAll(async () => {
  core = await startTestCore();
  const board = await connectAsync(core.services.broker.localUrl, {
    username: 'demo',
    password: passwordOf(core, 'demo'),
  });
  for (const payload of [...SENT, '=1+1', '-1+1']) await board.publishAsync('demo/x', payload, QOS1);
  await board.publishAsync('demo/keepalive', '{"voltage":[12.60],"fw_version":1.10}', QOS1);
  await board.endAsync();
});
afterAll(() => core.close());

const csv = async (path) => parse((await core.api.get(`telemetry/${path}`)).bytes, { bom: true, columns: true });

test.each([
  ['raw', 'payload'],
  ['alldata', 'value'],
])('the %s CSV has what was sent, and formulas as text', async (kind, column) => {
  const rows = await csv(`${kind}?device=demo`);
  expect(rows.slice(0, 7).map((row) => row[column])).toEqual([...SENT, "'=1+1", "'-1+1"]);
});

test('the JSON download and the keep-alives have what was sent', async () => {
  const { body, text } = await core.api.get('telemetry/alldata?device=demo&format=json');
  expect(body.slice(0, 4).map(({ value }) => value)).toEqual([-5.5, ...SENT.slice(1, 4)]);
  expect(text).toContain('"value":{"id":"12345678901234567890","v":1.10}');
  expect(await csv('keepalives?device=demo')).toMatchObject([{ voltage: '[12.60]', fw_version: '1.10' }]);
  expect((await core.api.get('devices/demo')).data.version).toBe('1.10');
});

test('lists write a number as it was sent, keep an id as text, and find both; charts get numbers', async () => {
  const { data, text } = await core.api.get('/api/v1/allData?search=demo/x&orderBy=id');
  expect(data.items.slice(0, 4).map((row) => row.data.value)).toEqual([-5.5, SENT[1], SENT[2], 1.1]);
  expect(text).toContain('"value":1.10}');
  for (const path of ['lectures', 'lectures/1', 'smafys', 'smafys/demo'])
    expect((await core.api.get(`/api/v1/${path}`)).text, path).toContain('{"voltage":[12.60],"fw_version":1.10}');
  expect((await core.api.get('/api/v1/allData?search=demo/x 1.10')).data.total).toBe(2);
  const { x } = (await core.api.get('devices/demo/history?points=1')).data;
  expect(x).toMatchObject([{ min: -5.5, max: 1.234e126 }]);
});

test('a row that an earlier release stored rounded is given back whole', async () => {
  await addDevice(core, 'older');
  const data = { topic: 'older/x', value: Number(SENT[1]) };
  await core.features.telemetry.logs.allData.append({
    ts: Date.now(),
    binId: uidOf(core, 'older'),
    data,
    raw: SENT[1],
  });
  expect((await core.api.get('/api/v1/allData?search=binId:older')).data.items[0].data.value).toBe(SENT[1]);
  expect(await csv('alldata?device=older')).toMatchObject([{ value: SENT[1] }]);
});

test('the hour that comes twice in autumn is told apart by its offset', async () => {
  await addDevice(core, 'autumn');
  for (const iso of ['2031-10-26T00:30:00.250Z', '2031-10-26T01:30:00Z']) {
    const row = { ts: Date.parse(iso), binId: uidOf(core, 'autumn'), data: { topic: 'autumn/x', value: 1 } };
    await core.features.telemetry.logs.allData.append(row);
  }
  expect(await csv('alldata?device=autumn&timeZone=Europe/Madrid')).toMatchObject([
    { date: '2031-10-26 02:30:00', iso_time: '2031-10-26T02:30:00.250+02:00' },
    { date: '2031-10-26 02:30:00', iso_time: '2031-10-26T02:30:00.000+01:00' },
  ]);
});

test("a download follows the rows' search, and that of the list of devices", async () => {
  for (const name of ['north1', 'north2', 'south1']) {
    await addDevice(core, name);
    await (await deviceClient(core, name)).publishAsync(`${name}/level`, name === 'north2' ? 'full' : '3', QOS1);
  }
  const devicesIn = async (query) => (await csv(`raw?${query}`)).map(({ device }) => device);
  expect(await devicesIn('deviceSearch=north')).toEqual(['north1', 'north2']);
  expect(await devicesIn('search=binId:south1')).toEqual(['south1']);
  expect(await devicesIn('deviceSearch=north&search=full')).toEqual(['north2']);
  expect((await core.api.get('telemetry/raw?deviceSearch=north')).headers.get('x-total-count')).toBe('2');
  expect((await core.api.get('telemetry/raw?deviceSearch=west')).body.error).toBe('No data found');
});

test('a relay that switched within one point of a chart is on or off, and a constant is itself', async () => {
  await addDevice(core, 'clicky');
  const board = await deviceClient(core, 'clicky');
  for (const state of ['ON', 'ON', 'OFF']) {
    await board.publishAsync('clicky/switch/relay/state', state, QOS1);
    await board.publishAsync('clicky/level', '0.1', QOS1);
  }
  expect((await core.api.get('devices/clicky/history?points=1')).data).toMatchObject({
    'switch/relay/state': [{ mean: 0, min: 0, max: 1, onOff: true }],
    level: [{ mean: 0.1 }],
  });
});

test('the feed gives a retained message the time that it came, and bytes as base64', async () => {
  await addDevice(core, 'fed');
  const board = await deviceClient(core, 'fed');
  await board.publishAsync('fed/bytes', Buffer.of(0xff, 0, 1), { qos: 1, retain: true });
  const published = Date.now();
  const socket = new WebSocket(`${core.url.replace('http', 'ws')}/adminapi/v1/bus`);
  onTestFinished(() => socket.close());
  const messages = [];
  socket.on('open', () => socket.send(JSON.stringify({ token: core.api.token, filters: ['fed/#'] })));
  socket.on('message', (frame) => messages.push(...JSON.parse(String(frame)).messages));
  await expect.poll(() => messages).toMatchObject([{ payload: '/wAB', encoding: 'base64', retained: true }]);
  expect(messages[0].retainedAt).toBeLessThanOrEqual(published);
});
