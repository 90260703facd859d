import { z } from 'zod';
import { CHIP_FAMILIES, chips } from '../chips';
import { defineComponent } from '../component';

export const blePlantSensor = defineComponent({
  type: 'ble_plant_sensor',
  label: 'BLE plant sensor',
  category: 'Sensors',
  description: 'Listens to a Xiaomi Flower Care (HHCCJCY01) over Bluetooth.',
  chips: CHIP_FAMILIES.filter((family) => chips[family].bluetooth),
  chipFeature: 'Bluetooth',
  params: {
    mac_address: z
      .string()
      .trim()
      .regex(/^(([\da-f]{2}:){5}[\da-f]{2})?$/i, 'Must look like C4:7C:8D:6A:12:34')
      .default('')
      .meta({ label: 'MAC address', monospace: true }),
  },
  imports: [{ section: 'sensor', platform: 'xiaomi_hhccjcy01', fields: { mac_address: 'mac_address' } }],
  refuse: ({ mac_address }) => (mac_address ? undefined : "It has no MAC address. Enter the sensor's."),
  build(part, { mac_address }) {
    part.assembly.set('esp32_ble_tracker', {});
    part.add('sensor', {
      platform: 'xiaomi_hhccjcy01',
      id: part.id(),
      mac_address,
      temperature: part.reading('temperature', 'Temperature', { unit: '°C', decimals: 1, typical: [19, 25] }),
      moisture: part.reading('moisture', 'Soil moisture', { unit: '%', decimals: 0, typical: [20, 55] }),
      illuminance: part.reading('illuminance', 'Illuminance', { unit: 'lx', decimals: 0, typical: [300, 4000] }),
      conductivity: part.reading('conductivity', 'Soil conductivity', {
        unit: 'µS/cm',
        decimals: 0,
        typical: [200, 900],
      }),
    });
    part.waitsForEvents();
  },
});
