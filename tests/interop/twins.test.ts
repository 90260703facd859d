import { readFileSync, readlinkSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ruleAt, withHold, withRuleAdded } from '@shared/definitions/rules/edit-rules';
import { withStepAdded } from '@shared/definitions/rules/edit-steps';
import { findRules } from '@shared/definitions/rules/find-rules';
import { firingKeys } from '@shared/definitions/rules/firings';
import { alertsOf, webhook } from '../support/alerts';
import { signIn } from '../support/core';
import { part } from '../support/designs';
import { deviceClient } from '../support/mqtt';
import { peer } from '../support/peers';
import { serve } from '../support/serve';
import { addDevice, BUILD, startTwinCore, succeeded } from '../support/twins';

/** "When the float switch opens for 1.5 s, stop the pump", by the edits that the editor makes. */
function withFloatRule(yaml) {
  const { files, at } = withRuleAdded(
    { yaml, files: {} },
    { section: 'binary_sensor', id: 'part_float', trigger: 'on_release' },
  );
  const held = withHold(files, ruleAt(files, at), '1500ms');
  return withStepAdded(held, ruleAt(held, at).body, 0, { 'switch.turn_off': 'part_pump' }).files.yaml;
}

const yamlWith = (greeting) =>
  withFloatRule(`globals:
  - id: boots
    type: int
    restore_value: true
esphome:
  on_boot:
    - lambda: id(boots)++;
wifi:
  on_disconnect:
    - switch.turn_on: part_relay
mqtt:
  on_json_message:
    topic: \${device}/echo/command
    then:
      - mqtt.publish_json:
          topic: !lambda return App.get_name() + "/echo";
          payload: |-
            root["greeting"] = "${greeting}";
            root["boots"] = id(boots);
            root["uptime"] = millis();
            root["time"] = id(wall).now().strftime("%H:%M:%S");
            root["said"] = x["say"];
sensor:
  - id: part_voltage
    on_value:
      - light.turn_on:
          id: part_strip
          brightness: !lambda return x / 10;
binary_sensor:
  - id: part_trouble
    on_press:
      - lambda: |-
          if (id(part_voltage).state > 5) for (volatile bool always = true; always;) continue;
          *(volatile int *) nullptr = 1;
  - platform: gpio
    id: key
    pin: { pcf8574: port, number: 1 }
    on_press:
      - switch.turn_on: lamp
      - component.update: screen
switch:
  - platform: gpio
    id: lamp
    pin: { pcf8574: port, number: 2 }
time: [{ platform: sntp, id: wall }]
i2c: { sda: 21, scl: 22 }
pcf8574: [{ id: port }]
display:
  - platform: ssd1306_i2c
    id: screen
    model: SSD1306 128x64
    update_interval: never
    lambda: |-
      it.line(0, 0, 9, 9);
      ESP_LOGI("screen", "Drawn with the lamp at %d", id(lamp).state);
deep_sleep:
  esp32_ext1_wakeup: { pins: [32], mode: ANY_HIGH }
`);

const components = (sleep_duration = 0) => [
  part('wifi', { ssid: 'bench', password: 'pa$$ "word"' }),
  part('mqtt'),
  part('deep_sleep', { run_duration: 3600, sleep_duration, wakeup_pin: 33, wake_on_low: true }),
  part('relay', { pin: 26 }, 'relay'),
  part('gpio_binary_sensor', { pin: 18 }, 'trouble'),
  part('adc', { pin: 34 }, 'voltage'),
  part('neopixel', { pin: 4 }, 'strip'),
  part('gpio_binary_sensor', { pin: 19 }, 'float'),
  part('relay', { pin: 27 }, 'pump'),
];

let core, one, two;
const edit = (changes) => succeeded(core.api.post('devicedefinitions/lab', changes));
const deviceNamed = (name) => ({ name, deviceDefinition: 'lab', otaEnabled: true, substitutions: { device: name } });

async function echo(bench, say = null) {
  bench.forget();
  await bench.send('echo/command', JSON.stringify({ say }));
  await bench.says('echo', '*');
  return JSON.parse(bench.last('echo'));
}

/** The programs that run from a data folder. */
const twinsIn = (dataFolder) =>
  readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid))
    .filter((pid) => {
      try {
        return readlinkSync(`/proc/${pid}/exe`).startsWith(dataFolder);
      } catch {
        return false;
      }
    });

async function update(name, body) {
  await succeeded(core.api.post('ota', { devices: [name], ...body }));
  const latest = async () => (await core.api.get('ota')).data.find(({ device }) => device === name);
  await vi.waitUntil(async () => ['done', 'failed'].includes((await latest()).state), BUILD);
  return latest();
}

beforeAll(async () => {
  core = await startTwinCore();
  const definition = {
    name: 'lab',
    board: 'ESP32 DevKitC',
    yaml: yamlWith('first'),
    config: { components: components() },
  };
  one = await (await addDevice(core, deviceNamed('one'), definition)).start();
  two = await (await addDevice(core, deviceNamed('two'))).start();
}, BUILD.timeout);
afterAll(() => core.close());

describe('a twin', BUILD, () => {
  test("compiles only its own main file where another of its definition's has been built, and nothing the next time", async () => {
    const compiled = async () =>
      (await two.log())
        .match(/CXX \S+/g)
        .map((line) => line.split('/').at(-1))
        .sort();
    expect(await compiled()).toEqual(['build_info_data.cpp.o', 'main.cpp.o']);
    await two.start();
    expect(await compiled()).toHaveLength(2);
    expect(await two.log()).toContain('The configuration has not changed since its last build.');
  });

  test('runs lambdas and JSON code, on a clock that starts with it', async () => {
    const say = { text: 'a "b"\\\n\u0001 é 🙂', list: [1, -2.5, 1e21, true, null, {}], big: 9007199254740991 };
    const answer = await echo(two, say);
    expect(answer).toMatchObject({ greeting: 'first', boots: 2, said: say });
    expect(answer.uptime).toBeLessThan(process.uptime() * 1000);
  });

  test('reads and writes any JSON as JavaScript does', async () => {
    // Whole numbers and halves, since ArduinoJson too rounds a long fraction.
    const leaf = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.integer().map((n) => n / 2),
      fc.boolean(),
      fc.constant(null),
    );
    const nested = (inner) =>
      fc.oneof(inner, fc.array(inner, { maxLength: 3 }), fc.dictionary(fc.string(), inner, { maxKeys: 3 }));
    for (const value of fc.sample(nested(nested(leaf)), { seed: 7, numRuns: 60 }))
      expect(JSON.stringify((await echo(two, value)).said)).toBe(JSON.stringify(value));
  });

  test("has an expander's pins, and runs a display's lambda", async () => {
    await two.output('pin/port.2').toBe(false);
    await two.set('binary_sensor/key/state', true);
    await two.output('pin/port.2').toBe(true);
    await expect.poll(() => two.log()).toContain('Drawn with the lamp at 1');
  });

  test('stops the pump without a network once the float switch has stayed open, and tells which steps ran', async () => {
    const rules = findRules({ yaml: yamlWith('first'), files: {} });
    const { actions, body } = rules.find(({ hold }) => hold);
    const [, tested, stopped] = [...actions.steps, ...body.steps].map((step) => firingKeys(rules).get(step));
    const runsOf = (key) => expect.poll(async () => (await one.view()).ran[key]);
    await one.send('switch/pump/command', 'ON');
    await one.set('binary_sensor/float/state', true);
    await one.says('binary_sensor/float/state', 'ON');
    await one.output('pin/GPIO27').toBe(true);

    await one.set('binary_sensor/float/state', false);
    await one.says('binary_sensor/float/state', 'OFF');
    await one.set('binary_sensor/float/state', true);
    // The wait has ended, so nothing is left that could still stop it.
    await runsOf(tested).toBe(1);
    await runsOf(stopped).toBeUndefined();
    await one.output('pin/GPIO27').toBe(true);

    await one.post({ network: false });
    const opened = performance.now();
    await one.set('binary_sensor/float/state', false);
    await one.output('pin/GPIO27').toBe(false);
    expect(performance.now() - opened).toBeGreaterThan(1450);
    await runsOf(stopped).toBe(1);
    await one.post({ network: true });
    await one.says('switch/pump/state', 'OFF');
  });

  test('raises an alert that is sent as simulated, switches its own pump for it, and tells a reboot from a lost network', async () => {
    const hook = await webhook();
    const post = (path, body) => succeeded(core.api.post(path, body));
    const endpoint = 'binary_sensor/float/state';
    await post('notifiers', { name: 'ops', type: 'webhook', url: hook.url });
    const command = { subsystem: 'pump', action: 'switch', value: true, valueOnClear: false };
    await post('notifiers', { name: 'pump', type: 'command', ...command });
    await post('alertrules', { name: 'full', condition: 'equal', endpoint, equals: 'ON', notifiers: ['ops', 'pump'] });
    await post('alertrules', { name: 'gone', condition: 'offline' });
    await two.set(endpoint, true);
    await two.output('pin/GPIO27').toBe(true);
    await expect.poll(hook.titles).toEqual([expect.stringMatching(/^\[Simulated\] two: .* is ON$/)]);
    await two.set(endpoint, false);
    await expect.poll(() => hook.calls[1]?.body.event).toBe('cleared');
    await two.output('pin/GPIO27').toBe(false);

    async function interrupt(what) {
      await two.post({ [what]: false });
      await expect.poll(() => alertsOf(core, 'gone')).toMatchObject([{ device: 'two', simulated: true }]);
      two.forget();
      await two.post({ [what]: true });
      await two.says('health', '*');
      await expect.poll(() => alertsOf(core, 'gone')).toEqual([]);
      return alertsOf(core, 'restless');
    }
    await post('alertrules', { name: 'restless', condition: 'rebooting', times: 1, forSeconds: 60 });
    await expect.poll(async () => (await echo(two)).uptime).toBeGreaterThan(3000);
    expect(await interrupt('network'), 'a reconnection is no reboot').toEqual([]);
    expect(await interrupt('power')).toMatchObject([{ message: 'Rebooted' }]);
    for (const rule of ['full', 'gone', 'restless']) await post(`alertrules/${rule}/delete`);
  });

  test('listens on loopback only', () => {
    const sockets = twinsIn(core.dataFolder).flatMap((pid) =>
      readdirSync(`/proc/${pid}/fd`).map((fd) => /^socket:\[(\d+)/.exec(readlinkSync(`/proc/${pid}/fd/${fd}`))?.[1]),
    );
    const listening = ['tcp', 'tcp6', 'udp', 'udp6']
      .flatMap((kind) => readFileSync(`/proc/net/${kind}`, 'utf8').split('\n'))
      .map((line) => line.trim().split(/\s+/))
      .filter((fields) => sockets.includes(fields[9]) && fields[9] && /^0+:0000$/.test(fields[2]));
    expect(listening.map((fields) => fields[1].split(':')[0])).toEqual(['0100007F', '0100007F']);
  });

  test('goes on without a network, and reports what happened when that is back', async () => {
    await one.post({ network: false });
    await one.says('status', 'offline');
    await one.output('pin/GPIO26').toBe(true);
    expect(await update('one')).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('The upload to 127.0.0.1 failed'),
    });
    await one.post({ network: true });
    await one.says('status', 'online');
    await one.says('switch/relay/state', 'ON');
  });

  test('loses at a power cut what it had not yet written, as a board does', async () => {
    const { boots } = await echo(await two.start());
    await two.post({ power: false });
    expect(await two.view()).toMatchObject({ state: 'off', outputs: {} });
    await two.says('status', 'offline');
    await two.post({ power: true });
    await two.says('status', 'online');
    expect((await echo(two)).boots).toBe(boots);
  });

  test('keeps the time of day that it was given running through a restart', async () => {
    await two.set('clock', '03:00');
    await expect.poll(async () => (await echo(two)).time).toMatch(/^03:00:(?!0[01])/);
    await two.post({ power: false });
    await two.says('status', 'offline');
    await two.post({ power: true });
    await two.says('status', 'online');
    expect((await echo(two)).time).toMatch(/^03:0(?!0:0[01])/);
  });

  test('ends its program for a deep sleep, takes a command that waited, and is woken by its pin', async () => {
    const { boots } = await echo(one);
    await one.send('number/deep_sleep_sleep_duration/command', '3000');
    await one.send('button/deep_sleep_sleep/command', 'PRESS');
    await one.is('asleep');
    expect(twinsIn(core.dataFolder)).toHaveLength(1);
    await expect.poll(async () => (await one.state()).presence).toBe('asleep');
    const waiting = await succeeded(core.api.post('devices/one/subsystems/relay/actions/switch', { value: true }));
    expect(waiting.status).toBe('pending');

    one.forget();
    await one.set('pin/GPIO33', true);
    await one.says('switch/relay/state', 'ON');
    await one.says('number/deep_sleep_sleep_duration/state', '3000');
    await one.send('button/deep_sleep_sleep/command', 'PRESS');
    expect((await echo(one)).boots, 'the pin keeps it awake').toBe(boots + 1);
    await one.set('pin/GPIO33', false);
    await one.is('asleep');
    await one.post();
    await one.says('status', 'online');

    await one.send('button/deep_sleep_sleep/command', 'PRESS');
    await one.is('asleep');
    await one.set('pin/GPIO32', true);
    await one.is('running');
    await one.set('pin/GPIO32', false);
  });

  test('takes an update over the air, after which the new definition beats a stored sleep duration', async () => {
    const before = await one.state();
    await edit({ yaml: yamlWith('second'), config: { components: components(900) } });
    expect(await one.state()).toMatchObject({ firmware: 'outdated' });
    expect(await update('one')).toMatchObject({ state: 'done', simulated: true });
    await one.says('number/deep_sleep_sleep_duration/state', '900');
    expect((await echo(one)).greeting).toBe('second');
    expect((await echo(two)).greeting).toBe('first');
    expect(await one.state()).toMatchObject({
      firmware: 'current',
      version: expect.not.stringMatching(before.version),
    });
    expect((await core.api.get('flashes')).data.items[0]).toMatchObject({
      via: 'ota',
      result: 'written',
      simulated: true,
    });

    await one.post({ power: false });
    one.forget();
    await one.post({ power: true });
    await one.says('status', 'online');
    expect((await echo(one)).greeting, 'after a power cut').toBe('second');
  });

  test('reports each lambda that does not compile at its line, and runs on meanwhile', async () => {
    const yaml = yamlWith('second').replace('millis()', 'milis()').replace('x / 10', 'y / 10');
    const lineOf = (text) => yaml.slice(0, yaml.indexOf(text)).split('\n').length;
    await edit({ yaml });
    expect(await update('one')).toMatchObject({
      state: 'failed',
      message: expect.stringContaining(`Line ${lineOf('milis')}: `),
    });
    const { state, failure } = await one.view();
    expect(state).toBe('running');
    expect(failure.problems.sort((a, b) => a.line - b.line)).toEqual([
      { line: lineOf('milis'), message: expect.stringContaining('milis') },
      { line: lineOf('y / 10'), message: expect.stringMatching(/.y. was not declared/) },
    ]);

    await edit({ yaml: yaml.replace('id(boots)++', 'id(boats)++') });
    await two.post({ restart: true });
    expect((await two.built()).failure.problems).toEqual([
      { line: lineOf('id(boots)++'), message: expect.stringContaining("ID 'boats'") },
    ]);
    expect(await two.log()).not.toContain('pa$$');
    await edit({ yaml: yamlWith('second') });
    await two.start();
  });

  test.each([
    [0, 'null pointer'],
    [6, 'watchdog'],
  ])('that crashes at %d V says why, keeps its log, and stops no other', async (volts, cause) => {
    await two.set('sensor/voltage/state', volts);
    await two.set('binary_sensor/trouble/state', true);
    await vi.waitUntil(async () => (await two.view()).state === 'crashed', BUILD);
    expect((await core.api.get('devices/two/simulation')).data.problem).toContain(cause);
    expect(await two.log()).toContain('Connected');
    expect((await echo(one)).greeting).toBe('second');
    if (volts < 5) {
      const body = { log: await two.log(), device: 'two', simulated: true };
      const { frames } = await succeeded(core.api.post('crashes/decode', body));
      const lines = (await core.api.get('devices/two/yaml')).data.yaml.split('\n');
      expect(lines[frames.find(({ file }) => file === 'YAML').line - 1]).toContain('nullptr = 1');
      expect(frames.map((frame) => frame.function).join()).toContain('BinarySensor::');
    }
    await two.set('binary_sensor/trouble/state', false);
    two.forget();
    await two.post({});
    await two.says('health', '*');
    await expect
      .poll(async () => (await two.state()).health)
      .toEqual({ startedAt: expect.any(Number), resetReason: 'crash' });
  });

  test('records what is done to it as a check, which then passes', async () => {
    await two.set('sensor/voltage/state', 0);
    await two.says('switch/relay/state', 'OFF');
    const record = (on) => succeeded(core.api.post('devices/two/simulation/recording', { on }));
    await record(true);
    await succeeded(core.api.post('devices/two/subsystems/relay/actions/switch', { value: true }));
    await two.says('switch/relay/state', 'ON');
    await two.set('sensor/voltage/state', '2.5');
    await two.says('light/strip/state', '{"brightness": 64}');
    const steps = await record(false);
    expect(steps).toEqual(
      expect.arrayContaining([
        { do: 'send', endpoint: 'switch/relay/command', value: 'ON' },
        { do: 'expect', endpoint: 'switch/relay/state', value: 'ON', seconds: expect.any(Number) },
        { do: 'set', endpoint: 'sensor/voltage/state', value: '2.5' },
        expect.objectContaining({ do: 'expect', endpoint: 'light/strip/state' }),
      ]),
    );
    await edit({ checks: [{ name: 'Recorded', steps }], yaml: `substitutions: {device: lab}\n${yamlWith('second')}` });
    await succeeded(core.api.post('devicedefinitions/lab/checks'));
    const run = async () => (await core.api.get('devicedefinitions/lab/checks')).data;
    await vi.waitUntil(async () => !['building', 'running'].includes((await run()).state), BUILD);
    expect(await run()).toMatchObject({ state: 'passed', simulated: true });

    const never = { do: 'expect', endpoint: 'switch/relay/state', value: 'NEVER', seconds: 0.2 };
    await edit({ checks: [{ name: 'Impossible', steps: [never] }] });
    await addDevice(core, { name: 'spare', deviceDefinition: 'lab', otaEnabled: true });
    const { id } = await succeeded(core.api.post('rollouts', { definition: 'lab' }));
    const rollout = () => succeeded(core.api.get(`rollouts/${id}`));
    await vi.waitUntil(async () => !['running', 'reverting'].includes((await rollout()).state), BUILD);
    expect((await rollout()).message).toMatch(
      /^The checks of lab failed on its twin\..*"Impossible" failed.* No device was changed\.$/,
    );
  });

  test('refuses an input that it does not have or cannot read', async () => {
    const set = async (endpoint, value) => {
      const { status, body } = await core.api.post('devices/two/simulation/inputs', { endpoint, value });
      return `${status} ${body.error}`;
    };
    expect(await set('switch/relay/state', 'ON')).toMatch(/^404 .* There are: .*sensor\/voltage\/state/);
    expect(await set('sensor/voltage/state', 'high')).toMatch(/^400 .* takes a number/);
  });

  test('gives way to the real board without calling it offline', async () => {
    const board = await deviceClient(core, 'two');
    two.forget();
    await board.publishAsync('two/status', 'online', { retain: true });
    await expect.poll(async () => (await core.api.get('devices/two/simulation')).data.running).toBe(false);
    await expect.poll(() => twinsIn(core.dataFolder)).toHaveLength(1);
    expect(await two.state()).toMatchObject({ presence: 'online', simulated: false });
    expect(two.all('status')).toEqual(['online']);
    expect((await core.api.post('devices/two/simulation', { engine: 'firmware' })).status).toBe(409);
  });

  test('ends with Wirebench, also after SIGKILL and while it is stuck', async () => {
    const { dataFolder } = core;
    await core.close();
    expect(twinsIn(dataFolder)).toEqual([]);
    const served = await serve(dataFolder, { env: { WIREBENCH_ESPHOME: peer('esphome') } });
    try {
      const api = await signIn(served.url);
      const post = (path, body) => succeeded(api.post(`devices/one/simulation${path}`, body));
      await post('', { engine: 'firmware' });
      await vi.waitUntil(async () => (await api.get('devices/one/state')).data.presence === 'online', BUILD);
      await post('/inputs', { endpoint: 'sensor/voltage/state', value: 6 });
      await post('/inputs', { endpoint: 'binary_sensor/trouble/state', value: true });
      expect(twinsIn(dataFolder)).toHaveLength(1);
    } finally {
      await served.stop('SIGKILL');
    }
    await expect.poll(() => twinsIn(dataFolder)).toEqual([]);
  });
});
