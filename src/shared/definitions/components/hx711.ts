import { z } from 'zod';
import { defineComponent } from '../component';
import { choice, updateInterval } from '../param-kinds';

export const hx711 = defineComponent({
  type: 'hx711',
  label: 'HX711 load cell',
  category: 'Sensors',
  description: 'Weighs through an HX711 amplifier: raw counts, until a scale is given.',
  supply: '3.3 V',
  params: {
    gain: choice(['128', '64', '32'], { label: 'Gain', hint: '32 reads channel B' }),
    tare: z.number().default(0).meta({ label: 'Tare', hint: 'The raw count with no load' }),
    counts_per_kg: z.number().default(0).meta({ label: 'Counts per kilogram', hint: '0 reports raw counts' }),
    update_interval: updateInterval(),
  },
  pins: { dout_pin: { label: 'DOUT', use: 'input' }, clk_pin: { label: 'SCK', use: 'output' } },
  imports: [
    {
      section: 'sensor',
      platform: 'hx711',
      fields: { dout_pin: 'dout_pin', clk_pin: 'clk_pin', gain: 'gain', update_interval: 'update_interval' },
    },
  ],
  build(part, { dout_pin, clk_pin, gain, tare, counts_per_kg, update_interval }) {
    const scale = counts_per_kg !== 0 && {
      unit_of_measurement: 'kg',
      accuracy_decimals: 2,
      filters: [{ offset: -tare }, { multiply: 1 / counts_per_kg }],
    };
    part.add('sensor', {
      platform: 'hx711',
      ...(scale
        ? part.reading('', 'Weight', { unit: 'kg', decimals: 2, typical: [0, 20] })
        : part.reading('', 'Raw count', { decimals: 0, typical: [80_000, 120_000] })),
      dout_pin: part.pin(dout_pin),
      clk_pin: part.pin(clk_pin),
      gain: Number(gain),
      update_interval,
      ...scale,
    });
  },
});
