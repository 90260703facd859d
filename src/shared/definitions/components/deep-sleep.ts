import { isEsp8266 } from '../chips';
import { defineComponent } from '../component';
import { flag, seconds, secondsIn } from '../param-kinds';

const inSeconds = (path: string) => ({
  path,
  read: secondsIn,
  write: (value: unknown) => (value ? `${String(value)}s` : undefined),
});

/** An ESP8266's timer overflows after about three and a half hours. */
const ESP8266_LONGEST_SLEEP = 10_800;

export const deepSleep = defineComponent({
  type: 'deep_sleep',
  label: 'Deep sleep',
  category: 'Network and power',
  description: 'Sleeps between short runs to save a battery. On an ESP8266, wire GPIO16 to RST.',
  single: true,
  params: {
    run_duration: seconds(30, 1, { label: 'Run duration', hint: 'Seconds awake. Under 5, a sensor may go unread' }),
    sleep_duration: seconds(600, 0, { label: 'Sleep duration', hint: 'Seconds asleep; 0 keeps the board awake' }),
    wake_on_low: flag(false, { label: 'Wake when the pin goes low' }),
  },
  pins: { wakeup_pin: { label: 'Wake', use: 'wake', optional: true } },
  imports: [
    {
      section: 'deep_sleep',
      fields: {
        run_duration: inSeconds('run_duration'),
        sleep_duration: { ...inSeconds('sleep_duration'), absent: 0 },
        wakeup_pin: 'wakeup_pin',
        wake_on_low: 'wakeup_pin.inverted',
      },
    },
  ],
  refuse: ({ sleep_duration }, chip) =>
    isEsp8266(chip) && sleep_duration > ESP8266_LONGEST_SLEEP
      ? `An ESP8266 sleeps ${ESP8266_LONGEST_SLEEP} seconds at most.`
      : undefined,
  build(part, { run_duration, sleep_duration, wakeup_pin, wake_on_low }) {
    const id = part.id();
    const waking = part.chip.wakesOnlyByExt1
      ? { esp32_ext1_wakeup: { pins: [part.pin(wakeup_pin)], mode: wake_on_low ? 'ANY_LOW' : 'ANY_HIGH' } }
      : { wakeup_pin: part.pin(wakeup_pin, { inverted: wake_on_low }), wakeup_pin_mode: 'KEEP_AWAKE' };
    part.assembly.set('deep_sleep', {
      id,
      run_duration: `${run_duration}s`,
      sleep_duration: sleep_duration ? `${sleep_duration}s` : undefined,
      ...(wakeup_pin !== undefined && waking),
    });
    const longest = isEsp8266(part.chip) ? ESP8266_LONGEST_SLEEP : Math.max(86_400, sleep_duration);
    part.slider(
      'sleep_duration',
      'Seconds asleep; 0 keeps the board awake',
      { min: 0, max: longest, step: 1, unit: 's', initial: sleep_duration },
      {
        restore_value: true,
        on_value: [
          {
            lambda: `if (x < 1) return id(${id}).prevent_deep_sleep();\nid(${id}).set_sleep_duration(x * 1000);\nid(${id}).allow_deep_sleep();`,
          },
        ],
      },
    );
    part.slider(
      'run_duration',
      'Seconds awake, from the next wake on',
      { min: 1, max: Math.max(3600, run_duration), step: 1, unit: 's', initial: run_duration },
      {
        restore_value: true,
        on_value: [{ lambda: `id(${id}).set_run_duration((uint32_t) (x * 1000));` }],
      },
    );
    // Flashing keeps stored values, so a duration set over MQTT holds only until the definition has another.
    for (const [key, defined] of Object.entries({ sleep_duration, run_duration })) {
      const last = part.id(`defined_${key}`);
      part.add('globals', { id: last, type: 'int', initial_value: '-1', restore_value: true });
      part.assembly.onBoot.push({
        lambda: `if (id(${last}) == ${defined}) return;\nid(${last}) = ${defined};\nid(${id}_${key}).make_call().set_value(${defined}).perform();`,
      });
    }
    part.button('sleep', 'Go to sleep now, unless the sleep duration is 0', [{ lambda: `id(${id}).begin_sleep();` }]);
  },
});
