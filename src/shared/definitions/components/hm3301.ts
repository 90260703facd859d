import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';

export const hm3301 = defineComponent({
  type: 'hm3301',
  label: 'HM3301 dust',
  category: 'Sensors',
  description: 'A laser sensor for fine particles.',
  supply: '5 V',
  params: { address: i2cAddress(0x40), update_interval: updateInterval() },
  pins: I2C_PINS,
  imports: [
    { section: 'sensor', platform: 'hm3301', fields: { address: 'address', update_interval: 'update_interval' } },
  ],
  build(part, { update_interval }) {
    part.add('sensor', {
      platform: 'hm3301',
      id: part.id(),
      ...part.i2c(),
      update_interval,
      pm_1_0: part.reading('pm_1_0', 'Particles up to 1 µm', { unit: 'µg/m³', decimals: 0, typical: [2, 10] }),
      pm_2_5: part.reading('pm_2_5', 'Particles up to 2.5 µm', { unit: 'µg/m³', decimals: 0, typical: [4, 18] }),
      pm_10_0: part.reading('pm_10_0', 'Particles up to 10 µm', { unit: 'µg/m³', decimals: 0, typical: [6, 30] }),
    });
  },
});
