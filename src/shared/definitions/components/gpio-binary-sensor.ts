import { defineComponent } from '../component';
import { choice, duration, flag, secondsIn } from '../param-kinds';
import { isRecord } from '../yaml/reading';

function pullIn(mode: unknown): string {
  if (isRecord(mode)) return mode.pullup ? 'up' : mode.pulldown ? 'down' : 'none';
  return /PULL(UP|DOWN)/i.exec(String(mode))?.[1]?.toLowerCase() ?? 'none';
}

export const gpioBinarySensor = defineComponent({
  type: 'gpio_binary_sensor',
  label: 'Button or contact',
  category: 'Inputs',
  description: 'A GPIO binary sensor: a button, reed switch or limit switch. The defaults suit one wired to ground.',
  params: {
    pull: choice(['up', 'down', 'none'], { label: 'Pull resistor' }),
    inverted: flag(true, { label: 'On when low' }),
    debounce: duration('20ms', { label: 'Debounce', hint: '0ms for none' }),
  },
  pins: { pin: { label: 'Signal', use: 'input', expandable: true, pull: ({ pull }) => pull } },
  imports: [
    {
      section: 'binary_sensor',
      platform: 'gpio',
      fields: {
        pin: 'pin',
        inverted: { path: 'pin.inverted', absent: false },
        pull: {
          path: 'pin.mode',
          absent: 'none',
          read: pullIn,
          write: (pull) => (pull === 'none' ? 'INPUT' : `INPUT_PULL${String(pull).toUpperCase()}`),
        },
      },
    },
  ],
  build(part, { pin, pull, inverted, debounce }) {
    part.add('binary_sensor', {
      platform: 'gpio',
      ...part.binary('', 'Whether it is pressed or closed'),
      ...part.sensedPin(pin, { inverted, pull }),
      filters: secondsIn(debounce) > 0 ? [{ delayed_on_off: debounce }] : undefined,
    });
  },
});
