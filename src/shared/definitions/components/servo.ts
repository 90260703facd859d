import { defineComponent } from '../component';
import { count, duration } from '../param-kinds';
import { lambda } from '../yaml/writing';

export const servo = defineComponent({
  type: 'servo',
  label: 'Servo',
  category: 'Outputs',
  description: 'A hobby servo, positioned from -100 to 100.',
  supply: '5 V',
  params: {
    frequency: count(50, 40, 400, { label: 'Frequency', hint: 'In hertz' }),
    transition_length: duration('0s', { label: 'Time for a full sweep' }),
    auto_detach_time: duration('0s', { label: 'Release after', hint: '0s holds the position' }),
  },
  pins: { pin: { label: 'Signal', use: 'pwm' } },
  imports: [
    { section: 'servo', fields: { transition_length: 'transition_length', auto_detach_time: 'auto_detach_time' } },
  ],
  build(part, { pin, frequency, transition_length, auto_detach_time }) {
    const id = part.id();
    // ESPHome's levels are duty cycles meant for 50 Hz; at another frequency they are scaled to give the same pulses.
    const level = (percent: number) => (frequency === 50 ? undefined : `${(percent * frequency) / 50}%`);
    part.add('servo', {
      id,
      output: part.pwmOutput(pin, frequency),
      min_level: level(3),
      idle_level: level(7.5),
      max_level: level(12),
      transition_length,
      auto_detach_time,
    });
    part.slider(
      'position',
      'Position',
      { min: -100, max: 100, step: 1, unit: '%', initial: 0 },
      {
        set_action: [{ 'servo.write': { id, level: lambda('return x / 100.0;') } }],
      },
    );
    part.button('detach', 'Stop holding the position', [{ 'servo.detach': id }]);
  },
});
