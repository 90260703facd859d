import { z } from 'zod';
import { defineComponent } from '../component';
import { uartPins } from '../pin-need';
import { choice, count, firmwareText, updateInterval } from '../param-kinds';
import { literal } from '../yaml/writing';

export const modbusLoadCell = defineComponent({
  type: 'modbus_load_cell',
  label: 'Modbus load cell',
  category: 'Sensors',
  description: 'Reads a weight, or any other register, over RS-485. Parts on the same pins share the bus.',
  supply: '12 V',
  params: {
    address: count(1, 1, 247, { label: 'Device address' }),
    register: count(0, 0, 65_535, { label: 'Register' }),
    register_type: choice(['holding', 'read'], { label: 'Register type', hint: '"read" is an input register' }),
    value_type: choice(['S_DWORD', 'U_DWORD', 'S_DWORD_R', 'U_DWORD_R', 'S_WORD', 'U_WORD', 'FP32', 'FP32_R'], {
      label: 'Value type',
    }),
    multiply: z.number().default(1).meta({ label: 'Multiply by' }),
    unit: firmwareText(16).default('kg').meta({ label: 'Unit' }),
    baud_rate: count(19_200, 1200, 115_200, { label: 'Baud rate' }),
    stop_bits: choice(['2', '1'], { label: 'Stop bits' }),
    update_interval: updateInterval('10s'),
  },
  pins: { ...uartPins('modbus'), flow_control_pin: { label: 'DE/RE', use: 'output', bus: 'modbus', optional: true } },
  imports: [
    {
      section: 'sensor',
      platform: 'modbus_controller',
      fields: {
        register: 'address',
        register_type: 'register_type',
        value_type: { path: 'value_type', absent: 'U_WORD' },
        unit: { path: 'unit_of_measurement', absent: '' },
      },
    },
  ],
  build(part, { address, register, register_type, value_type, multiply, unit, update_interval, ...bus }) {
    const { assembly } = part;
    const modbus_id = part.modbus({ baud_rate: bus.baud_rate, stop_bits: Number(bus.stop_bits) });
    const controller = assembly.share('modbus_controller', `${modbus_id}_${address}`, {
      modbus_id,
      address,
      update_interval,
    });
    part.add('sensor', {
      platform: 'modbus_controller',
      ...part.reading('', 'The value of the register', { unit, decimals: 2, typical: [0, 50] }),
      modbus_controller_id: controller,
      register_type,
      address: register,
      value_type,
      unit_of_measurement: literal(unit),
      accuracy_decimals: 2,
      filters: multiply === 1 ? undefined : [{ multiply }],
    });
  },
});
