import { defineComponent } from '../component';
import { I2C_PINS } from '../pin-need';
import { i2cAddress, updateInterval } from '../param-kinds';

export const sen55 = defineComponent({
  type: 'sen55',
  label: 'SEN55 air quality',
  category: 'Sensors',
  description: 'Particles, VOC and NOx indices, temperature and humidity.',
  supply: '5 V',
  params: { address: i2cAddress(0x69), update_interval: updateInterval() },
  pins: I2C_PINS,
  imports: [
    { section: 'sensor', platform: 'sen5x', fields: { address: 'address', update_interval: 'update_interval' } },
  ],
  build(part, { update_interval }) {
    part.add('sensor', {
      platform: 'sen5x',
      id: part.id(),
      ...part.i2c(),
      update_interval,
      pm_1_0: part.reading('pm_1_0', 'Particles up to 1 µm', { unit: 'µg/m³', decimals: 2, typical: [2, 10] }),
      pm_2_5: part.reading('pm_2_5', 'Particles up to 2.5 µm', { unit: 'µg/m³', decimals: 2, typical: [4, 18] }),
      pm_4_0: part.reading('pm_4_0', 'Particles up to 4 µm', { unit: 'µg/m³', decimals: 2, typical: [5, 22] }),
      pm_10_0: part.reading('pm_10_0', 'Particles up to 10 µm', { unit: 'µg/m³', decimals: 2, typical: [6, 30] }),
      voc_index: part.reading('voc_index', 'VOC index', { decimals: 0, typical: [70, 160] }),
      nox_index: part.reading('nox_index', 'NOx index', { decimals: 0, typical: [1, 5] }),
      temperature: part.reading('temperature', 'Temperature', { unit: '°C', decimals: 2, typical: [19, 25] }),
      humidity: part.reading('humidity', 'Relative humidity', { unit: '%', decimals: 2, typical: [35, 60] }),
    });
    // Its gas indices have no value in the first minute.
    part.warmsUp(60);
  },
});
