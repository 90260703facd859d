import { z } from 'zod';
import { defineEntity } from './entity';

const port = z.object({
  number: z.int().min(0).meta({ hint: 'Its place on its side, from the top' }),
  side: z.enum(['left', 'right']),
  name: z.string().trim().min(1).max(32).meta({ hint: 'As printed on the board', monospace: true }),
  type: z.enum(['IO', 'I', 'P', 'G', 'GND']).meta({ hint: 'I is input only, P is power, G and GND are ground' }),
  gpio: z.int().min(0).optional().meta({ label: 'GPIO', hint: 'Needed unless the name is like 4, IO4 or GPIO4' }),
  analog: z.boolean().default(false),
  description: z.string().max(200).default(''),
  maxVoltage: z.number().default(3.3),
  rtc: z.boolean().default(false).meta({ label: 'RTC', hint: 'Can wake the board from deep sleep' }),
  unsure: z.boolean().optional().meta({ hint: 'The board may not bring it out' }),
});

const schema = z.object({
  name: z.string().trim().min(1).max(64).meta({ search: true, static: true }),
  core: z
    .string()
    .min(1)
    .meta({ search: true, refersTo: 'devicecores', generateOptions: { url: '/adminapi/v1/devicecores?all=1' } }),
  ports: z.array(port).max(200).default([]).meta({ size: 2 }),
  config: z.record(z.string(), z.string()).default({}).meta({
    keyName: 'setting',
    hint: '"esphome_board" is ESPHome\'s id for it, such as d1_mini; "flash_size" is 4MB unless set; "hardware_uart" is UART0 where a chip with its own USB sits behind a serial adapter; "pin_order" is unknown where the ports are only a list',
  }),
});

export type Port = z.output<typeof port>;
export type DeviceBoard = z.output<typeof schema>;

export const deviceBoard = defineEntity({
  name: 'deviceboards',
  singular: 'device board',
  plural: 'device boards',
  idField: 'name',
  schema,
});
