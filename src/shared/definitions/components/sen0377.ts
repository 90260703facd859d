import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';

export const sen0377 = defineComponent({
  type: 'sen0377',
  label: 'SEN0377 gas',
  category: 'Sensors',
  description: 'Six gases, from a MiCS-4514.',
  supply: '3.3 V',
  params: { address: i2cAddress(0x75, 0x76, 0x77, 0x78), update_interval: updateInterval() },
  pins: I2C_PINS,
  imports: [
    { section: 'sensor', platform: 'mics_4514', fields: { address: 'address', update_interval: 'update_interval' } },
  ],
  build(part, { update_interval }) {
    part.add('sensor', {
      platform: 'mics_4514',
      id: part.id(),
      ...part.i2c(),
      update_interval,
      carbon_monoxide: part.reading('carbon_monoxide', 'Carbon monoxide', {
        unit: 'ppm',
        decimals: 2,
        typical: [0, 4],
      }),
      nitrogen_dioxide: part.reading('nitrogen_dioxide', 'Nitrogen dioxide', {
        unit: 'ppm',
        decimals: 2,
        typical: [0, 0.2],
      }),
      methane: part.reading('methane', 'Methane', { unit: 'ppm', decimals: 2, typical: [0, 10] }),
      ethanol: part.reading('ethanol', 'Ethanol', { unit: 'ppm', decimals: 2, typical: [0, 12] }),
      hydrogen: part.reading('hydrogen', 'Hydrogen', { unit: 'ppm', decimals: 2, typical: [0, 3] }),
      ammonia: part.reading('ammonia', 'Ammonia', { unit: 'ppm', decimals: 2, typical: [0, 2] }),
    });
    part.warmsUp(180);
  },
});
