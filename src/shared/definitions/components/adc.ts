import { z } from 'zod';
import { isEsp8266 } from '../chips';
import { defineComponent } from '../component';
import { choice, updateInterval } from '../param-kinds';

export const adc = defineComponent({
  type: 'adc',
  label: 'Analog input (ADC)',
  category: 'Sensors',
  description: 'Measures a voltage: a potentiometer, a soil probe, or a battery behind a divider.',
  params: {
    update_interval: updateInterval(),
    attenuation: choice(['auto', '0db', '2.5db', '6db', '12db'], {
      label: 'Attenuation',
      hint: 'Sets the range. An ESP8266 has none.',
    }),
    multiply: z.number().default(1).meta({ label: 'Multiply by', hint: '2 behind a divider of two equal resistors' }),
  },
  pins: { pin: { label: 'Signal', use: 'analog' } },
  imports: [
    {
      section: 'sensor',
      platform: 'adc',
      fields: {
        pin: 'pin',
        update_interval: 'update_interval',
        attenuation: { path: 'attenuation', absent: '0db', read: (value) => (value === '11db' ? '12db' : value) },
      },
    },
  ],
  build(part, { pin, update_interval, attenuation, multiply }) {
    const ends = [1.6 * multiply, 2.1 * multiply];
    part.add('sensor', {
      platform: 'adc',
      ...part.reading('', 'Voltage', { unit: 'V', decimals: 2, typical: [Math.min(...ends), Math.max(...ends)] }),
      pin: part.pin(pin),
      attenuation: isEsp8266(part.chip) ? undefined : attenuation,
      update_interval,
      filters: multiply === 1 ? undefined : [{ multiply }],
    });
  },
});
