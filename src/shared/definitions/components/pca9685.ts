import { z } from 'zod';
import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { count, i2cAddress } from '../param-kinds';
import { lambda } from '../yaml/writing';

export const pca9685 = defineComponent({
  type: 'pca9685',
  label: 'PCA9685 output',
  category: 'Outputs',
  description: 'One of the 16 PWM channels of a PCA9685. Parts with the same address share the chip.',
  supply: '3.3 V',
  params: {
    address: i2cAddress(0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x47),
    channel: z.int().min(0).max(15).default(0).meta({ label: 'Channel' }),
    frequency: count(1000, 24, 1525, { label: 'Frequency', hint: 'In hertz, for the whole chip' }),
  },
  pins: I2C_PINS,
  imports: [{ section: 'output', platform: 'pca9685', fields: { channel: 'channel' } }],
  build(part, { sda, scl, address, channel, frequency }) {
    const chip = `pca9685_${sda}_${scl}_${address}`;
    const pca9685_id = part.assembly.share('pca9685', chip, {
      ...part.i2c(`PCA9685 at ${frequency} Hz`),
      frequency: `${frequency}Hz`,
    });
    const id = part.id('output');
    part.claim('channel', `${chip} ${channel}`);
    part.add('output', { platform: 'pca9685', id, pca9685_id, channel });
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
