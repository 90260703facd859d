import { z } from 'zod';
import { defineComponent } from '../component';
import { duration, flag } from '../param-kinds';
import { nameOf } from '../part';
import { idOf } from '../part-builder';

const partName = (label: string, hint: string) => z.string().default('').meta({ label, hint });

export const keepAlive = defineComponent({
  type: 'keep_alive',
  label: 'Keep-alive',
  category: 'Network and power',
  description:
    'Reports in after each start and then at intervals, with the firmware version, battery voltage and a count.',
  single: true,
  needs: ['mqtt'],
  params: {
    interval: duration('60s', { label: 'Interval' }, 1),
    battery: partName('Voltage from', 'The name of an ADC part'),
    counter: partName('Contributions from', 'The name of a pulse counter'),
    mode: z
      .string()
      .regex(/^([A-Za-z_]\w*)?$/, 'Must be an id: letters, digits and _')
      .default('')
      .meta({ label: 'Mode from', hint: 'The id of a hand-written select' }),
    include_date: flag(false, { label: 'Include the date', hint: 'The board needs to reach an NTP server' }),
  },
  refers: { battery: 'adc', counter: 'pulse_counter' },
  build(part, { interval, battery, counter, mode, include_date }) {
    const { assembly } = part;
    const named = (name: string) => assembly.parts.find((other) => nameOf(other) === name && !other.origin);
    const [adc, pulses] = [named(battery), named(counter)];
    const clock = include_date && assembly.clock();
    // ESPHome first ticks a timer or polls a sensor at some time within 5 seconds, when a sleeper may be asleep again.
    const sleeps = assembly.parts.some(({ type }) => type === 'deep_sleep');
    const lines = [
      'root["fw_version"] = "${config_version}";',
      adc && `if (id(${idOf(adc)}).has_state()) root["voltage"][0] = id(${idOf(adc)}).state;`,
      pulses &&
        `if (id(${idOf(pulses, 'total')}).has_state()) root["contributions"] = (int) id(${idOf(pulses, 'total')}).state;`,
      mode && `root["mode"] = id(${mode}).current_option();`,
      clock &&
        `if (id(${clock}).utcnow().is_valid()) root["date"] = id(${clock}).utcnow().strftime("%Y-%m-%dT%H:%M:%SZ");`,
    ];
    const send = { 'script.execute': part.id() };
    part.add('script', {
      id: part.id(),
      mode: 'restart',
      // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
      then: [
        { wait_until: { 'mqtt.connected': {} } },
        ...(sleeps && adc ? [{ lambda: `if (!id(${idOf(adc)}).has_state()) id(${idOf(adc)}).update();` }] : []),
        { 'mqtt.publish_json': { topic: assembly.topic('keepalive'), payload: lines.filter(Boolean).join('\n') } },
      ],
    });
    if (sleeps) assembly.onBoot.push(send);
    const afterFirstTick = { lambda: `static bool ticked;\nif (ticked) id(${part.id()}).execute();\nticked = true;` };
    // oxlint-disable-next-line unicorn/no-thenable -- ESPHome's key
    part.add('interval', { id: part.id('timer'), interval, then: [sleeps ? afterFirstTick : send] });
    part.monitor('report', 'The last keep-alive', 'keepalive', { kind: 'json' }, interval);
    part.button('send', 'Send a keep-alive now', [send]);
  },
});
