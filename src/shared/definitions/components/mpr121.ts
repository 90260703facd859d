import { z } from 'zod';
import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress } from '../param-kinds';

const threshold = (fallback: number, label: string) => z.int().min(5).max(48).default(fallback).meta({ label });

export const mpr121 = defineComponent({
  type: 'mpr121',
  label: 'MPR121 touch pads',
  category: 'Inputs',
  description: 'Twelve capacitive touch channels.',
  supply: '3.3 V',
  params: {
    address: i2cAddress(0x5a, 0x5b, 0x5c, 0x5d),
    channels: z.int().min(1).max(12).default(12).meta({ label: 'Channels in use' }),
    touch_threshold: threshold(11, 'Touch threshold'),
    release_threshold: threshold(6, 'Release threshold'),
  },
  pins: I2C_PINS,
  imports: [
    {
      section: 'mpr121',
      fields: { address: 'address', touch_threshold: 'touch_threshold', release_threshold: 'release_threshold' },
    },
  ],
  build(part, { channels, touch_threshold, release_threshold }) {
    part.add('mpr121', { id: part.id(), ...part.i2c(), touch_threshold, release_threshold });
    for (let channel = 0; channel < channels; channel++) {
      const pad = part.binary(`channel_${channel}`, `Whether pad ${channel} is touched`);
      part.add('binary_sensor', { platform: 'mpr121', ...pad, mpr121_id: part.id(), channel });
    }
  },
});
