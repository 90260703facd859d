import { defineComponent } from '../component';
import { updateInterval } from '../param-kinds';

export const ultrasonic = defineComponent({
  type: 'ultrasonic',
  label: 'Ultrasonic distance',
  category: 'Sensors',
  description: 'An HC-SR04 or similar. At 5 V its echo pin needs a divider.',
  supply: '5 V',
  params: { update_interval: updateInterval() },
  pins: { trigger_pin: { label: 'TRIG', use: 'output' }, echo_pin: { label: 'ECHO', use: 'interrupt' } },
  imports: [
    {
      section: 'sensor',
      platform: 'ultrasonic',
      fields: { trigger_pin: 'trigger_pin', echo_pin: 'echo_pin', update_interval: 'update_interval' },
    },
  ],
  build(part, { trigger_pin, echo_pin, update_interval }) {
    part.add('sensor', {
      platform: 'ultrasonic',
      ...part.reading('', 'Distance', { unit: 'm', decimals: 2, typical: [0.2, 1.5] }),
      trigger_pin: part.pin(trigger_pin),
      echo_pin: part.pin(echo_pin),
      update_interval,
    });
  },
});
