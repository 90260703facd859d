import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { starterDesigns } from '../support/designs';
import { peer, wirebench } from '../support/peers';
import { scratchFolder } from '../support/scratch';
import { addDevice, BUILD, startTwinCore } from '../support/twins';

// The command line and the core share it, and so a definition's object files.
const dataFolder = scratchFolder();

test.each(starterDesigns.map(({ name }) => name))('%s passes the checks that it comes with', BUILD, async (name) => {
  const env = { ...process.env, WIREBENCH_ESPHOME: peer('esphome') };
  const { code, output } = await wirebench(['check', name, '--data', dataFolder], { env, timeout: BUILD.timeout });
  expect(output).toMatch(/^([2-9]) of \1 checks passed, on a simulated twin\.$/m);
  expect(code).toBe(0);
});

describe('a waste bin with its own substitutions and modes', () => {
  const currents = (hold, fail) => [{ current_hold_down: hold, current_hold_count_down: 200, current_fail: fail }];
  const substitutions = {
    apn: 'iot.example',
    num_openings_to_press: '2',
    waste_door_minimum_opening_time: '2s',
    top_door_max_time: '0.5s',
    encoder_max_value: '100',
    volumetric_press_threshold: '60',
    night_mode_start: '23:30:00',
    night_mode_end: '05:00:00',
    modes: {
      summer: { keep_alives_per_day: 1440, minimum_battery_level: 20, pressing_currents: currents(4, 45) },
      winter: {
        max_pressings_per_day: 1,
        keep_alives_per_day: 4,
        minimum_battery_level: 90,
        pressing_currents: currents(10, 20),
      },
    },
  };
  let core, bin;
  beforeAll(async () => {
    core = await startTwinCore({ dataFolder });
    bin = await addDevice(core, { name: 'bin1', deviceDefinition: 'waste-bin', otaEnabled: true, substitutions });
    await bin.start();
    await bin.set('clock', '12:00');
  }, BUILD.timeout);
  afterAll(() => core.close());

  const charge = (percent) => bin.set('sensor/battery/state', (11.5 + (1.3 * percent) / 100) / 5.7);
  const draw = (amperes) => bin.set('sensor/motor_current/state', amperes / 25);
  async function door(name, value) {
    await bin.set(`binary_sensor/${name}/state`, value);
    await bin.says(`binary_sensor/${name}/state`, value);
  }
  /** A keep-alive follows the command in the same queue, so by then the press has started or will not. */
  async function presses() {
    bin.forget();
    await bin.send('button/compact_now/command', 'PRESS');
    await bin.send('button/keep_alive_send/command', 'PRESS');
    await bin.says('keepalive', '*');
    await bin.set('binary_sensor/press_home/state', false);
    return (await bin.view()).outputs['pin/GPIO25'];
  }
  async function finishPress() {
    await bin.set('sensor/encoder_total/state', 100);
    await bin.says('switch/press_up/state', 'ON');
    await draw(0);
    await door('press_home', 'ON');
    await bin.says('switch/press_up/state', 'OFF');
    await door('press_home', 'OFF');
  }
  async function chooseMode(mode) {
    await bin.send('select/mode/command', mode);
    await bin.says('select/mode/state', mode);
  }

  test('reports its APN and its first mode, and a door that is left open', async () => {
    await bin.says('sensor/apn/state', 'iot.example');
    await bin.says('select/mode/state', 'summer');
    await door('top_door', 'ON');
    await bin.says('binary_sensor/top_door_left_open/state', 'ON');
    await charge(50);
    expect(await presses()).toBe(false);
    await door('top_door', 'OFF');
  });

  test('presses after so many openings', async () => {
    bin.forget();
    for (const opening of [1, 2]) {
      expect(bin.all('switch/press_down/state'), `before opening ${opening}`).toEqual([]);
      await door('waste_door', 'ON');
      await new Promise((resolve) => setTimeout(resolve, 2300));
      await door('waste_door', 'OFF');
    }
    await bin.says('switch/press_down/state', 'ON');
    await finishPress();
  });

  test('counts as full when the press meets waste early', async () => {
    expect(await presses()).toBe(true);
    await bin.set('sensor/encoder_total/state', 59);
    await draw(5);
    await bin.says('binary_sensor/full/state', 'ON');
    await finishPress();
    expect(await presses()).toBe(true);
    await finishPress();
    await bin.says('binary_sensor/full/state', 'OFF');
  });

  test('counts no opening that is too short', async () => {
    bin.forget();
    for (let opening = 0; opening < 2; opening++) {
      await door('waste_door', 'ON');
      await door('waste_door', 'OFF');
    }
    await door('front_door', 'ON');
    expect(bin.all('switch/press_down/state')).toEqual([]);
    await door('front_door', 'OFF');
  });

  test.each([
    ['23:29:00', true],
    ['23:31:00', false],
    ['04:59:00', false],
    ['05:01:00', true],
  ])('at %s, pressing is %s', async (time, isAllowed) => {
    await bin.set('clock', time);
    expect(await presses()).toBe(isAllowed);
    if (isAllowed) await finishPress();
  });

  test("a mode's limits hold from the moment that it is chosen", async () => {
    await bin.set('clock', '12:00');
    await chooseMode('winter');
    await charge(95);
    expect(await presses(), 'it has pressed today').toBe(false);
    await bin.says('keepalive', '{"mode": "winter"}');

    await bin.start();
    await bin.set('clock', '12:00');
    await charge(95);
    expect(await presses(), 'a restart makes no new day').toBe(false);

    await bin.set('clock', '23:59:58');
    await bin.says('binary_sensor/night_mode/state', 'ON');
    await new Promise((resolve) => setTimeout(resolve, 4500));
    await bin.set('clock', '12:00');
    await charge(85);
    expect(await presses(), 'its battery is below 90%').toBe(false);
    await charge(95);
    expect(await presses(), 'a new day').toBe(true);
    await draw(21);
    await bin.says('binary_sensor/motor_overload/state', 'ON');
    await bin.says('switch/press_down/state', 'OFF');
    await draw(0);
  });

  test('sends as many keep-alives a day as its mode says', async () => {
    await chooseMode('summer');
    bin.forget();
    await expect.poll(() => bin.last('keepalive'), { timeout: 90_000 }).toContain('"mode":"summer"');
  });
});
