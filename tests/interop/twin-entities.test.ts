import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DeviceWatch } from '@core/features/flashes/device-watch';
import { kinds } from '@shared/profile/kinds';
import { everyKind } from '../support/every-kind';
import { addDevice, BUILD, startTwinCore, succeeded } from '../support/twins';

let core;
let bench;
let subsystems;
beforeAll(async () => {
  core = await startTwinCore();
  bench = await addDevice(core, { name: 'barn', substitutions: { room: 'Barn' } }, everyKind);
  await core.features.devices.resolved('barn');
  ({ subsystems } = await bench.state());
});
afterAll(() => core.close());

const named = (name) => subsystems.find((subsystem) => subsystem.name === name);
const send = (subsystem, action, value) =>
  core.api.post(`devices/barn/subsystems/${subsystem}/actions/${action}`, { value });
const read = (subsystem, monitor, key = 'text') =>
  expect.poll(
    async () => (await succeeded(core.api.get(`devices/barn/subsystems/${subsystem}/monitors/${monitor}`)))[key],
    {
      interval: 20,
      message: `${subsystem} ${monitor}`,
    },
  );

test("each entity that is not internal is a subsystem, with ESPHome's facts and this device's substitutions", () => {
  expect(new Set(subsystems.map(({ type }) => type))).toEqual(new Set([...Object.keys(kinds), 'relay']));
  expect(named('hidden')).toBeUndefined();
  expect(named('barn_temp__rature')).toMatchObject({
    label: 'Barn Température',
    deviceClass: 'temperature',
    monitors: [{ endpoint: 'sensor/barn_temp__rature/state', reading: { unit: '°C', decimals: 2 } }],
  });
  expect(named('uptime')).toMatchObject({ category: 'diagnostic', monitors: [{ reading: { unit: 's' } }] });
  expect(named('dose')).toMatchObject({
    category: 'config',
    actions: [{ control: { kind: 'slider', min: 0.5, max: 20, step: 0.5, unit: 'ml' } }],
  });
  expect(named('program').actions[0].control.options).toEqual(['Quick', '1.0', 'Long soak']);
  expect(named('heating').actions.map(({ name, control }) => [name, control.options ?? control.max])).toEqual([
    ['mode', ['off', 'heat']],
    ['target_temperature', 25],
    ['preset', ['home', 'Frost guard']],
  ]);
  expect(['mood', 'desk', 'porch'].map((name) => named(name).actions[0].control)).toMatchObject([
    { channels: ['brightness', 'colour'], effects: ['Slow pulse'] },
    { channels: ['brightness'], mireds: [154, 370] },
    { channels: [] },
  ]);
  expect(named('elsewhere')).toMatchObject({ monitors: [], problem: expect.stringContaining('not under') });
});

/** The subsystem, the action and its value, and what each monitor then says. */
const COMMANDS = [
  ['main_pump', 'switch', true, { state: 'ON' }],
  ['main_pump', 'toggle', undefined, { state: 'OFF' }],
  ['dose', 'set', 7.5, { value: '7.500000' }],
  ['program', 'set', '1.0', { value: '1.0' }],
  ['greeting', 'set', 'grüß "dic', { value: 'grüß "dic' }],
  ['vent', 'switch', true, { state: 'ON' }],
  ['vent', 'speed', 2, { speed: '2' }],
  ['vent', 'oscillation', true, { oscillation: 'oscillate_on' }],
  ['vent', 'direction', 'reverse', { direction: 'reverse' }],
  ['blind', 'position', 40, { position: '40', state: 'open' }],
  ['blind', 'tilt', 70, { tilt: '70' }],
  ['blind', 'close', undefined, { position: '0', state: 'closed' }],
  ['hatch', 'position', 25, { position: '25', state: 'open' }],
  ['inlet', 'open', undefined, { position: '100', state: 'open' }],
  ['gate', 'lock', undefined, { state: 'LOCKED' }],
  ['gate', 'unlock', undefined, { state: 'UNLOCKED' }],
  ['heating', 'preset', 'Frost guard', { preset: 'Frost guard' }],
  ['heating', 'mode', 'heat', { mode: 'heat' }],
  ['heating', 'target_temperature', 21.5, { target_temperature: '21.5' }],
  ['cellar', 'target_temperature_high', 16, { target_temperature_high: '16.0' }],
  ['boiler', 'mode', 'eco', { mode: 'eco' }],
  ['boiler', 'target_temperature', 55, { target_temperature: /^55(\.0)?$/ }],
  ['alarm', 'arm_away', undefined, { state: 'armed_away' }],
  ['alarm', 'disarm', '4711', { state: 'disarmed' }],
  ['service_day', 'set', '2028-02-29', { value: '2028-02-29' }],
  ['wake_at', 'set', '07:05', { value: '07:05:00' }],
  ['next_run', 'set', '2027-12-31 23:59:58', { value: '2027-12-31T23:59:58' }],
  ['radio', 'play', undefined, { state: 'PLAYING' }],
  ['radio', 'volume', 30, { volume: '30' }],
  ['radio', 'pause', undefined, { state: 'PAUSED' }],
];

describe.each(['firmware', 'virtual'])('on the %s engine', (engine) => {
  test('it comes up, and the bench check hears each monitor that must speak', BUILD, async () => {
    await bench.stop();
    const watch = new DeviceWatch(core.features.devices.link, { device: 'barn', simulated: true, subsystems });
    await bench.start(engine);
    expect(await watch.verdict(20, new AbortController().signal)).toMatchObject({ passed: true });
  });

  test.each(COMMANDS)('%s obeys %s with %j', async (subsystem, action, value, states) => {
    await succeeded(send(subsystem, action, value));
    for (const [monitor, state] of Object.entries(states))
      await read(subsystem, monitor).toEqual(typeof state === 'string' ? state : expect.stringMatching(state));
  });

  test('a light takes its colour, brightness and effect', async () => {
    const light = { state: 'ON', brightness: 128, color: { r: 255, g: 0, b: 0 } };
    await succeeded(send('mood', 'light', light));
    await read('mood', 'state', 'value').toMatchObject(light);
    await succeeded(send('mood', 'light', { effect: 'Slow pulse' }));
    await read('mood', 'state', 'value').toMatchObject({ effect: 'Slow pulse' });
    await succeeded(send('porch', 'light'));
    await read('porch', 'state', 'value').toMatchObject({ state: 'ON' });
  });

  test('an update is offered and installed', async () => {
    if (engine === 'firmware') await bench.set('update/firmware/state', 'simulated 2');
    await read('firmware', 'latest_version').toBe('simulated 2');
    await succeeded(send('firmware', 'install'));
    await read('firmware', 'installed_version').toBe('simulated 2');
  });

  if (engine === 'firmware') {
    test('sensors, events and the warmth of a light are reported, and a wrong code disarms nothing', async () => {
      await read('barn_temp__rature', 'value').toBe('19.25');
      await read('boiler', 'current_temperature').toBe('48.5');
      await read('connected', 'state').toBe('online');
      await succeeded(send('main_pump', 'switch', true));
      await read('door', 'state').toBe('ON');
      await read('phase', 'value').toBe('filling');
      await succeeded(send('desk', 'light', { state: 'ON', color_temp: 370 }));
      await read('desk', 'state', 'value').toMatchObject({ color: { c: expect.closeTo(0, -2), w: 255 } });
      await succeeded(send('alarm', 'arm_away'));
      await read('alarm', 'state').toBe('armed_away');
      await succeeded(send('alarm', 'disarm', '0000'));
      await succeeded(send('ring', 'press'));
      await read('bell', 'value').toBe('double');
      await read('alarm', 'state').toBe('armed_away');
    });

    test('it says nothing on a topic that the profile does not know', async () => {
      const known = subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => `barn/${endpoint}`));
      const said = [...core.services.broker.retained.matching('barn/#')].map(({ topic }) => topic);
      expect(said.length).toBeGreaterThan(30);
      expect(said.filter((topic) => topic.endsWith('/state') && !known.includes(topic))).toEqual([]);
    });

    test('what is not a number has a history of its changes', async () => {
      const changes = await succeeded(core.api.get('devices/barn/changes'));
      expect(changes['lock/gate/state'].map(({ text }) => text).slice(-2)).toEqual(['LOCKED', 'UNLOCKED']);
      expect(changes['sensor/barn_temp__rature/state']).toBeUndefined();
    });
  }
});

test.each([
  ['dose', 'set', 21, 'from 0.5 to 20'],
  ['program', 'set', '1', 'Long soak'],
  ['greeting', 'set', 'é'.repeat(7), '0 to 12 characters'],
  ['greeting', 'set', undefined, 'value'],
  ['service_day', 'set', '2027-02-29', '2027-02-28'],
  ['next_run', 'set', '2027-01-01T10:00:00Z', "device's own time"],
  ['desk', 'light', { color_temp: 400 }, '370'],
])('%s refuses %s with %j', async (subsystem, action, value, cause) => {
  expect(await send(subsystem, action, value)).toMatchObject({ status: 400, text: expect.stringContaining(cause) });
});

test("an alarm's code and a password stay out of the events", async () => {
  await succeeded(send('gate_phrase', 'set', 'open sesame'));
  await core.services.events.flush();
  const { text } = await core.api.get('events?all=1');
  expect(text).toContain('gate_phrase');
  expect(text).not.toMatch(/open sesame|"4711|4711\\"/);
});
