import { defineComponent } from '../component';
import { uartPins } from '../pin-need';
import { flag, updateInterval } from '../param-kinds';

export const mhz19 = defineComponent({
  type: 'mhz19',
  label: 'MH-Z19 CO2',
  category: 'Sensors',
  description: "Carbon dioxide. The board's TX goes to the sensor's RX.",
  supply: '5 V',
  params: {
    automatic_baseline_calibration: flag(false, {
      label: 'Calibrate daily',
      hint: 'Only where it meets fresh air every day',
    }),
    update_interval: updateInterval(),
  },
  pins: uartPins(),
  imports: [
    {
      section: 'sensor',
      platform: 'mhz19',
      fields: { automatic_baseline_calibration: 'automatic_baseline_calibration', update_interval: 'update_interval' },
    },
  ],
  build(part, { automatic_baseline_calibration, update_interval }) {
    part.add('sensor', {
      platform: 'mhz19',
      id: part.id(),
      uart_id: part.uart({ baud_rate: 9600 }),
      automatic_baseline_calibration,
      update_interval,
      co2: part.reading('co2', 'Carbon dioxide', { unit: 'ppm', decimals: 0, typical: [420, 1100] }),
      temperature: part.reading('temperature', 'Temperature', { unit: '°C', decimals: 0, typical: [19, 25] }),
    });
    part.button('calibrate', 'Take the present air as 400 ppm', [{ 'mhz19.calibrate_zero': part.id() }]);
    part.warmsUp(75);
  },
});
