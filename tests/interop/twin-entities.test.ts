import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DeviceWatch } from '@core/features/flashing/device-watch';
import { topicMatches } from '@shared/broker/topics';
import { kinds } from '@shared/profile/kinds';
import { startTestCore } from '../support/core';
import { everyKind } from '../support/every-kind';
import { bridgedMosquitto } from '../support/home-assistant';
import { mosquittoOn } from '../support/mosquitto';
import { passwordOf, stateOf } from '../support/mqtt';
import { judge } from '../support/native-boards';
import { addKeptDevice, HOUSE } from '../support/own-mqtt';
import { peer } from '../support/peers';
import { addDevice, benchFor, BUILD, startTwinCore, succeeded } from '../support/twins';

const API = `api:
  actions:
    - action: greet
      variables: { loud: bool, times: int, share: float, who: string, flags: 'bool[]', steps: 'int[]', levels: 'float[]', names: 'string[]' }
      then:
        - logger.log:
            level: INFO
            format: 'Greeted %d %d %.2f %s %d %d %.1f %s'
            args: [loud, (int) times, share, who.c_str(), '(int) flags[1]', '(int) steps[1]', 'levels[0]', 'names[1].c_str()']
    - { action: wave, then: [logger.log: { format: Waved, level: DEBUG }] }
`;

let core;
let bench;
let subsystems;
beforeAll(async () => {
  core = await startTwinCore();
  bench = await addDevice(
    core,
    { name: 'barn', substitutions: { room: 'Barn' } },
    { ...everyKind, yaml: `${everyKind.yaml}${API}mqtt:\n  discovery: true\n` },
  );
  await core.features.devices.resolved('barn');
  ({ subsystems } = await bench.state());
});
afterAll(() => core.close());

const controlsOf = ({ actions, monitors }) => ({
  actions: actions.map(({ name, endpoint, control }) => ({ name, endpoint, control })),
  monitors: monitors.map(({ name, endpoint, reading }) => ({ name, endpoint, reading })),
});
const named = (name) => subsystems.find((subsystem) => subsystem.name === name);
const send = (subsystem, action, value, device = 'barn') =>
  core.api.post(`devices/${device}/subsystems/${subsystem}/actions/${action}`, { value });
const read = (subsystem, monitor, key = 'text', device = 'barn') =>
  expect.poll(
    async () => (await succeeded(core.api.get(`devices/${device}/subsystems/${subsystem}/monitors/${monitor}`)))[key],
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

/** The same program is the twin `barn` on MQTT, and a board that is adopted as `barn2` over the native API. */
function overTheNativeApi() {
  let port;
  let native;
  /** The latest payloads of a device, but for those whose topic or form its file sets for MQTT, and one that ticks. */
  const payloadsOf = (device) =>
    Object.fromEntries(
      [...core.services.broker.retained.matching(`${device}/#`)]
        .map(({ topic, payload }) => [topic.slice(device.length + 1), payload.toString()])
        .filter(([endpoint]) => endpoint.endsWith('/state') && !/hatch|uptime|elsewhere/.test(endpoint)),
    );
  const agrees = () =>
    vi.waitFor(() => expect(payloadsOf('barn2')).toEqual(payloadsOf('barn')), { timeout: 20_000, interval: 20 });

  test('it lists what aioesphomeapi lists, with the controls that its file gives', async () => {
    port = core.features.simulations.deviceTwins.get('barn').twin.ports[6053];
    await succeeded(core.api.post('fleet/adopt', { address: `127.0.0.1:${port}` }));
    native = benchFor(core, 'barn2');
    const [{ info, entities, actions }, state] = [await judge(port), await native.state()];
    expect(state.native.board).toMatchObject({
      mac: info.mac_address,
      esphome: info.esphome_version,
      compiled: info.compilation_time,
    });
    const sorted = (rows) => rows.map((row) => row.join(' ')).sort();
    expect(sorted(state.subsystems.map(({ type, label }) => [type, label]))).toEqual(
      sorted([...entities.map(({ kind, name }) => [kind, name]), ...actions.map(({ name }) => ['action', name])]),
    );
    const endpoints = state.subsystems.flatMap(({ monitors, actions }) =>
      [...monitors, ...actions].map(({ endpoint }) => endpoint),
    );
    for (const { kind, object_id, state: judged } of entities) {
      if (!['sensor', 'number'].includes(kind) || judged.missing_state || object_id === 'uptime') continue;
      const endpoint = endpoints.find((each) => each.startsWith(`${kind}/${object_id.slice(0, 4)}`));
      await expect.poll(async () => Number((await native.state()).values[endpoint].text)).toBe(judged.state);
    }
    for (const own of subsystems.filter(({ name, isPart }) => !isPart && !['hatch', 'elsewhere'].includes(name)))
      expect(controlsOf(state.subsystems.find(({ name }) => name === own.name)), own.name).toEqual(controlsOf(own));
  });

  test("each command has its effect, and each state is byte for byte what ESPHome's MQTT client publishes", async () => {
    await succeeded(send('ring', 'press', undefined, 'barn2'));
    await succeeded(send('alarm', 'disarm', '4711', 'barn2'));
    await read('alarm', 'state').toBe('disarmed');
    await succeeded(send('main_pump', 'switch', false, 'barn2'));
    await read('main_pump', 'state').toBe('OFF');
    await agrees();
    // Each of these differs from what the same list left over MQTT, or from what comes before it.
    const others = [
      ['dose', 'set', 3, { value: '3.000000' }],
      ['program', 'set', 'Quick', { value: 'Quick' }],
      ['greeting', 'set', 'x', { value: 'x' }],
      ['vent', 'toggle', undefined, { state: 'OFF' }],
      ['vent', 'speed', 3, { speed: '3' }],
      ['vent', 'oscillation', false, { oscillation: 'oscillate_off' }],
      ['vent', 'direction', 'forward', { direction: 'forward' }],
      ['blind', 'tilt', 10, { tilt: '10' }],
      ['inlet', 'position', 55, { position: '55' }],
      ['heating', 'preset', 'home', { preset: 'home' }],
      ['heating', 'mode', 'off', { mode: 'off' }],
      ['cellar', 'target_temperature_high', 15.5, { target_temperature_high: '15.5' }],
      ['boiler', 'mode', 'gas', { mode: 'gas' }],
      ['boiler', 'target_temperature', 41, { target_temperature: '41.0' }],
      ['service_day', 'set', '2030-01-02', { value: '2030-01-02' }],
      ['wake_at', 'set', '00:00', { value: '00:00:00' }],
      ['next_run', 'set', '2031-07-01 12:00:01', { value: '2031-07-01T12:00:01' }],
      ['radio', 'volume', 80, { volume: '80' }],
      [
        'mood',
        'light',
        { effect: 'None', brightness: 77, color: { r: 10, g: 200, b: 30 } },
        { state: /"brightness":77.*"g":200/ },
      ],
      ['desk', 'light', { color_temp: 154 }, { state: /"c":255/ }],
      ['porch', 'light', { state: 'TOGGLE' }, { state: /"OFF"/ }],
    ];
    for (const [subsystem, action, value, states] of [...others, ...COMMANDS]) {
      await succeeded(send(subsystem, action, value, 'barn2'));
      for (const [monitor, state] of Object.entries(states))
        await read(subsystem, monitor, 'text', 'barn2').toEqual(
          typeof state === 'string' ? state : expect.stringMatching(state),
        );
      await agrees();
    }
    expect(Object.keys(payloadsOf('barn2')).length).toBeGreaterThan(35);
    await bench.set('update/firmware/state', 'simulated 3');
    await read('firmware', 'latest_version').toBe('simulated 3');
    await succeeded(send('firmware', 'install', undefined, 'barn2'));
    await read('firmware', 'installed_version').toBe('simulated 3');
    await agrees();
  });

  test('a user-defined action gets each type of argument, and the log comes back', async () => {
    const values = {
      loud: true,
      times: -3,
      share: 0.25,
      who: 'Zoë',
      flags: [false, true],
      steps: [0, -70000],
      levels: [1.5],
      names: ['', 'b'],
    };
    expect((await send('greet', 'run', { ...values, times: 0.5 }, 'barn2')).status).toBe(400);
    await succeeded(send('greet', 'run', values, 'barn2'));
    await succeeded(send('wave', 'run', undefined, 'barn2'));
    await expect.poll(() => native.all('debug').join()).toMatch(/Greeted 1 -3 0.25 Zoë 1 -70000 1.5 b.*Waved/s);
    await succeeded(core.api.post('devices/barn2/delete'));
  });
}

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

    describe('over the native API', overTheNativeApi);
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

/** ESPHome announces no text's length, no lack of a stop, and no water heater or media player. One has a stray topic. */
const UNLIKE = ['greeting', 'hatch', 'inlet', 'boiler', 'radio', 'elsewhere'];

test("an MQTT 5 client on the bridged Mosquitto finds the firmware's entities, and controls one by what it announced", async () => {
  const home = await (await bridgedMosquitto(core))();
  const latest = new Map();
  home.on('message', (topic, payload) => latest.set(topic, String(payload)));
  await home.subscribeAsync('#');
  await bench.start('firmware');
  const announced = () =>
    [...latest]
      .filter(([topic]) => /^homeassistant\/\w+\/barn\//.test(topic))
      .map(([topic, text]) => ({ topic, ...JSON.parse(text) }));
  const toggle = await vi.waitUntil(() => announced().find(({ topic }) => topic.includes('/switch/')), 30_000);
  await expect.poll(() => latest.get(toggle.avty_t)).toBe('online');
  for (const state of ['ON', 'OFF']) {
    await home.publishAsync(toggle.cmd_t, state);
    await expect.poll(() => latest.get(toggle.stat_t)).toBe(state);
  }
  await expect.poll(() => announced().length).toBeGreaterThanOrEqual(Object.keys(kinds).length);
  const { write } = await succeeded(core.api.get('broker-accounts/home-assistant'));
  const commands = announced()
    .flatMap(Object.entries)
    .filter(([key]) => /cmd_t$|^set_pos_t$/.test(key));
  expect(commands.length).toBeGreaterThan(15);
  expect(commands.filter(([, topic]) => !write.some((filter) => topicMatches(filter, topic)))).toEqual([]);
});

test('on a Mosquitto, another Wirebench relays the firmware by its file, and a third adopts it with none', async () => {
  // The port is in the firmware, so another would need a new build.
  const { port } = core.services.broker;
  const mosquitto = mosquittoOn(port);
  onTestFinished(() => mosquitto.stop());
  await bench.stop();
  await succeeded(core.api.post('settings/broker', { url: `mqtt://127.0.0.1:${port}`, ...HOUSE }));
  await core.services.broker.settled();
  await mosquitto.admit(HOUSE, [{ username: 'barn', password: passwordOf(core, 'barn') }]);
  await succeeded(core.api.post('broker/retry'));
  vi.stubEnv('WIREBENCH_ESPHOME', '');
  const byFile = await startTestCore();
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  onTestFinished(() => byFile.close());
  const entities = 'switch:\n  - { platform: gpio, pin: 26, name: pump }\n';
  await addKeptDevice(byFile, 'far', 'barn', { port }, { entities });
  await bench.start('firmware');

  const { version } = await bench.state();
  await expect.poll(() => stateOf(byFile, 'far')).toMatchObject({ presence: 'online', version });
  for (const [value, text] of [
    [true, 'ON'],
    [false, 'OFF'],
  ]) {
    await succeeded(byFile.api.post('devices/far/subsystems/pump/actions/switch', { value }));
    await expect.poll(async () => (await stateOf(byFile, 'far')).values['switch/pump/state']?.text).toBe(text);
  }
  await expect.poll(async () => (await byFile.api.get('devices/far/log')).data.length).toBeGreaterThan(0);

  const fileless = await startTestCore({
    mqtt: { url: `mqtt://${HOUSE.username}:${HOUSE.password}@127.0.0.1:${port}` },
  });
  onTestFinished(() => fileless.close());
  await expect.poll(async () => (await fileless.api.post('fleet/find/adopt', { hostname: 'barn' })).status).toBe(200);
  const comparable = (all) =>
    Object.fromEntries(all.filter(({ name }) => !UNLIKE.includes(name)).map((each) => [each.name, controlsOf(each)]));
  const { pump: _part, ...own } = comparable(subsystems);
  await expect.poll(async () => comparable((await stateOf(fileless, 'barn')).subsystems)).toMatchObject(own);
  await succeeded(fileless.api.post('devices/barn/subsystems/dose/actions/set', { value: 7 }));
  await read('dose', 'value', 'value').toBe(7);

  await bench.stop();
  await expect.poll(async () => (await stateOf(byFile, 'far')).presence).toBe('offline');
});
