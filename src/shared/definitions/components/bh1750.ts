import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';

export const bh1750 = defineComponent({
  type: 'bh1750',
  label: 'BH1750 light',
  category: 'Sensors',
  description: 'Ambient light, in lux.',
  supply: '3.3 V',
  params: { address: i2cAddress(0x23, 0x5c), update_interval: updateInterval() },
  pins: I2C_PINS,
  imports: [
    { section: 'sensor', platform: 'bh1750', fields: { address: 'address', update_interval: 'update_interval' } },
  ],
  build(part, { update_interval }) {
    part.add('sensor', {
      platform: 'bh1750',
      ...part.reading('', 'Illuminance', { unit: 'lx', decimals: 1, typical: [150, 600] }),
      ...part.i2c(),
      update_interval,
    });
  },
});
