import { defineComponent } from '../component';
import { duration, secondsIn } from '../param-kinds';

export const pir = defineComponent({
  type: 'pir',
  label: 'PIR motion sensor',
  category: 'Inputs',
  description: 'A passive infrared sensor such as the HC-SR501.',
  supply: '5 V',
  params: { hold: duration('0s', { label: 'Hold', hint: 'Stays on this long after the last motion' }) },
  pins: { pin: { label: 'OUT', use: 'input', expandable: true } },
  imports: [
    {
      section: 'binary_sensor',
      platform: 'gpio',
      when: (entry) => entry.device_class === 'motion',
      fields: { pin: 'pin' },
    },
  ],
  build(part, { pin, hold }) {
    part.add('binary_sensor', {
      platform: 'gpio',
      ...part.binary('', 'Whether something moves'),
      ...part.sensedPin(pin),
      device_class: 'motion',
      // The hold delays the first state too, and ESPHome would not publish one that comes after it has connected.
      ...(secondsIn(hold) > 0 && { filters: [{ delayed_off: hold }], trigger_on_initial_state: true }),
    });
  },
});
