import { defineComponent } from '../component';
import { count, flag } from '../param-kinds';
import { lambda } from '../yaml/writing';

export const ledc = defineComponent({
  type: 'ledc',
  label: 'PWM output (LEDC)',
  category: 'Outputs',
  description: 'Dims an LED or drives a fan. An ESP8266 makes the signal in software.',
  params: {
    frequency: count(1000, 10, 40_000, { label: 'Frequency', hint: 'In hertz' }),
    inverted: flag(false, { label: 'On when low' }),
  },
  pins: { pin: { label: 'PWM', use: 'pwm' } },
  imports: ['ledc', 'esp8266_pwm'].map((platform) => ({
    section: 'output',
    platform,
    fields: {
      pin: 'pin',
      inverted: 'inverted',
      frequency: { path: 'frequency', read: (value) => Number(String(value).replace(/ ?Hz$/, '')) },
    },
  })),
  build(part, { pin, frequency, inverted }) {
    const id = part.pwmOutput(pin, frequency, inverted);
    part.slider(
      'level',
      'Duty cycle',
      { min: 0, max: 100, step: 1, unit: '%', initial: 0 },
      {
        set_action: [{ 'output.set_level': { id, level: lambda('return x / 100.0;') } }],
      },
    );
  },
});
