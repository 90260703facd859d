import { defineComponent } from '../component';
import { choice, updateInterval } from '../param-kinds';

export const dht = defineComponent({
  type: 'dht',
  label: 'DHT temperature',
  category: 'Sensors',
  description: 'Temperature and humidity from a DHT11, DHT22 or one of their kin.',
  supply: '3.3 V',
  params: {
    model: choice(['DHT22', 'DHT11', 'AM2120', 'AM2302', 'RHT03', 'SI7021', 'DHT22_TYPE2', 'AUTO_DETECT'], {
      label: 'Model',
    }),
    update_interval: updateInterval(),
  },
  pins: { pin: { label: 'DATA', use: 'both', pull: () => 'up' } },
  imports: [
    {
      section: 'sensor',
      platform: 'dht',
      fields: { pin: 'pin', model: { path: 'model', absent: 'AUTO_DETECT' }, update_interval: 'update_interval' },
    },
  ],
  build(part, { pin, model, update_interval }) {
    part.add('sensor', {
      platform: 'dht',
      id: part.id(),
      pin: part.pin(pin),
      model,
      update_interval,
      temperature: part.reading('temperature', 'Temperature', { unit: '°C', decimals: 1, typical: [19, 25] }),
      humidity: part.reading('humidity', 'Relative humidity', { unit: '%', decimals: 0, typical: [35, 60] }),
    });
  },
});
