import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { nodeCodecs } from '@core/serial/node-codecs';
import { encodeCall, encodePacket, ImprovCommand, PacketType } from '@shared/flasher/improv/packets';
import { SIMULATED_PASSWORD } from '@shared/flasher/simulated-board';
import { Station } from '@shared/flasher/station';
import { SimulatedBoard } from '@simulator/board/board';
import { boardPort } from '@simulator/board/board-port';

const WORKSHOP = { ssid: 'Simulated workshop', password: SIMULATED_PASSWORD };
const BANNER = 'rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n';
const result = (command, ...texts) => encodePacket(PacketType.result, encodeCall(command, texts));
const error = (code) => encodePacket(PacketType.error, [code]);
const seconds = (count) => vi.advanceTimersByTimeAsync(count * 1000);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A station with a simulated board, and a port that nobody chooses. `answers` replaces the board's, by command. */
function bench(options = { improv: true }) {
  const board = new SimulatedBoard({ chip: 'ESP32', flashSize: 1 << 20, mac: '02:00:00:00:00:01', ...options });
  const plain = boardPort('1', board);
  const [events, answers] = [[], {}];
  let listener;
  const print = (...parts) => parts.forEach((part) => listener.onData(Buffer.from(part)));
  async function open(baudRate, given) {
    const link = await plain.open(baudRate, (listener = given));
    return { ...link, write: async (bytes) => (answers[bytes[9]] ? print(...answers[bytes[9]]) : link.write(bytes)) };
  }
  const other = { info: { path: 'COM9' }, open: vi.fn() };
  const station = new Station({
    portSources: [async () => [other, { ...plain, open }]],
    codecs: nodeCodecs,
    emit: (event) => events.push(event),
  });
  async function send(type, more) {
    await station.handle({ type, port: 'simulated:1', ...more }, { sendReport: async () => ({}) });
    await seconds(0.1);
    expect(other.open).not.toHaveBeenCalled();
  }
  const last = (type) => events.findLast((event) => event.type === type);
  return { board, station, events, answers, print, send, last, status: () => last('improv').status };
}

test('a board tells who it is and what it sees, refuses a wrong password, and joins with the right one', async () => {
  const { board, send, status } = bench();
  await send('improv');
  expect(status()).toMatchObject({
    step: 'ready',
    board: { name: 'simulated-000001', firmware: 'Simulated firmware', version: '1.0', chip: 'ESP32', wifi: 'unset' },
    networks: [
      { ssid: 'Simulated workshop', signal: -48, isOpen: false },
      { ssid: 'Simulated guests', signal: -71, isOpen: true },
    ],
  });
  await send('improv-join', { network: { ...WORKSHOP, password: 'not the one' } });
  expect(status().step).toBe('joining');
  await seconds(1);
  expect(status()).toMatchObject({ step: 'ready', failure: { message: 'The board could not join the network.' } });
  await send('improv-join', { network: WORKSHOP });
  await seconds(1);
  expect(status()).toMatchObject({ step: 'joined', failure: undefined, board: { urls: ['http://192.0.2.10'] } });

  await send('improv');
  expect(status()).toMatchObject({ step: 'ready', board: { wifi: 'set', urls: ['http://192.0.2.10'] } });
  await send('end-improv');
  expect([board.improv.network, board.isConnected]).toEqual([WORKSHOP.ssid, false]);
});

test('the monitor lends its port and gets it back, and no event holds the password', async () => {
  const { events, answers, print, send, last, status } = bench();
  await send('monitor', { baudRate: 115_200 });
  await send('improv');
  await send('monitor', { baudRate: 115_200 });
  expect(last('monitor').state).toBe('lent');
  answers[ImprovCommand.setWifi] = [`password=${SIMULATED_PASSWORD}\n`, result(1, `http://a/?${SIMULATED_PASSWORD}`)];
  await send('improv-join', { network: WORKSHOP });
  expect(status().step).toBe('joined');
  await send('end-improv');
  expect(last('monitor').state).toBe('open');
  for (const piece of ["  Password: 'simulated-", "password'\n"]) {
    print(piece);
    await seconds(1);
  }
  expect(events.map(({ text }) => text).join('')).toBe("  Password: '••••••••'\n");
  expect(JSON.stringify(events)).not.toContain(SIMULATED_PASSWORD);
});

test('the flasher takes the port from Improv, and does not give it up to Improv', async () => {
  const { board, send, status, last } = bench();
  await send('improv');
  await send('back-up');
  expect(status()).toMatchObject({ step: 'ended', failure: { hint: 'The flasher has taken the port.' } });
  await seconds(0.2);
  expect([board.isInDownloadMode, last('job').job.failure]).toEqual([true, undefined]);
  await expect(send('improv')).rejects.toThrow('simulated:1 is busy');
  await send('cancel');
});

test('a page that goes leaves the port free, even while it is being opened', async () => {
  const { board, station, send } = bench();
  await send('improv');
  await Promise.all([send('improv'), station.releasePorts()]);
  expect(board.isConnected).toBe(false);
});

test('a board that the opening restarted is waited for, and its first scan is too', async () => {
  const { answers, print, send, status } = bench();
  Object.assign(answers, { [ImprovCommand.getState]: [], [ImprovCommand.getNetworks]: [result(4)] });
  await send('improv');
  print('IMPROV\x01\x04\xf0 cut short\n', BANNER);
  await seconds(20);
  expect(status().step).toBe('starting');
  delete answers[ImprovCommand.getState];
  await seconds(2);
  expect(status()).toMatchObject({ step: 'ready', networks: undefined });
  delete answers[ImprovCommand.getNetworks];
  await seconds(2);
  expect(status().networks).toHaveLength(2);
});

test.each([
  ['says nothing', () => {}, 'does not answer to Improv'],
  ['only logs', ({ print }) => print('[I][app]: IMPROV is not here\n'), 'does not answer to Improv'],
  ['is blank', ({ board }) => board.boot(false), 'no firmware that it can start'],
  ['is in download mode', ({ board }) => board.boot(true), 'is in download mode'],
  ['is unplugged', ({ board }) => board.unplug(), 'was unplugged'],
])('a board that %s is explained, and its port is freed', async (_, act, message) => {
  const it = bench({});
  await it.send('improv');
  act(it);
  await seconds(31);
  expect([it.status(), it.board.isConnected]).toMatchObject([
    { step: 'ended', failure: { message: expect.stringContaining(message) } },
    false,
  ]);
});

test('a port that is not listed is not opened', async () => {
  const { send, status } = bench();
  await send('improv', { port: '/no/such/port' });
  expect(status().failure.message).toBe('Could not open /no/such/port.');
});

test.each([
  [[error(0), error(1)], /reached the board damaged/],
  [[error(2)], /does not know that request/],
  [[error(4)], /wants permission/],
  [[error(0xff)], /error of its own \(0xff\)/],
  [[result(3, 'not', 'asked')], /stopped answering/],
  [['Brownout detector was triggered\n', 'rst:0xc (SW_CPU_RESET)\n'], /restarted before.*supply voltage sags/],
])('a join that fails says why, and can be tried again: %#', async (answer, message) => {
  const { answers, send, status } = bench();
  answers[ImprovCommand.setWifi] = answer;
  await send('improv');
  await send('improv-join', { network: WORKSHOP });
  await seconds(101);
  expect(`${status().failure.message} ${status().failure.hint}`).toMatch(message);
  expect(status().step).toBe('ready');
});

test('an unplug ends a join at once, but does not take away the address of a board that has joined', async () => {
  for (const [wait, step] of [
    [0, 'ended'],
    [1, 'joined'],
  ]) {
    const { board, send, status } = bench();
    await send('improv');
    await send('improv-join', { network: WORKSHOP });
    await seconds(wait);
    board.unplug();
    await seconds(0.1);
    expect(status().step).toBe(step);
  }
});

test('what a board sends is cleaned and limited, and one that cannot scan can still join', async () => {
  const { answers, send, status } = bench();
  answers[ImprovCommand.getInfo] = [error(3), result(3, '\x1b[2JFirm\u202eware')];
  const many = Array.from({ length: 500 }, (_, at) => result(4, `net ${at}`, 'strong'));
  answers[ImprovCommand.getNetworks] = [result(4, ''), ...many, result(4, 'net 7', '-30', 'NO'), result(4)];
  await send('improv');
  expect(status().board).toMatchObject({ firmware: '[2JFirmware', name: '' });
  expect([status().networks.length, status().networks[0]]).toEqual([100, { ssid: 'net 7', signal: -30, isOpen: true }]);

  answers[ImprovCommand.getNetworks] = [error(2)];
  await send('improv-scan');
  expect(status()).toMatchObject({ step: 'ready', networks: [], scanProblem: 'The board does not know that request.' });
});
