import { z } from 'zod';
import { defineComponent } from '../component';
import { choice } from '../param-kinds';
import type { ActionControl } from '../subsystem';
import { withLevel } from '../../links/mqtt-topics';

const PROTOCOLS = [
  'airway',
  'aux',
  'ballu',
  'bgh_aud',
  'carrier_mca',
  'carrier_nqv',
  'carrier_qlima_1',
  'carrier_qlima_2',
  'daikin',
  'daikin_arc417',
  'daikin_arc480',
  'electroluxyal',
  'fuego',
  'fujitsu_awyz',
  'gree',
  'greeya',
  'greeyac',
  'greeyan',
  'greeyap',
  'greeyt',
  'hisense_aud',
  'hitachi',
  'hyundai',
  'ivt',
  'midea',
  'mitsubishi_fa',
  'mitsubishi_fd',
  'mitsubishi_fe',
  'mitsubishi_heavy_fdtc',
  'mitsubishi_heavy_kj',
  'mitsubishi_heavy_zj',
  'mitsubishi_heavy_zm',
  'mitsubishi_heavy_zmp',
  'mitsubishi_msc',
  'mitsubishi_msy',
  'mitsubishi_sez',
  'nibe',
  'panasonic_altdke',
  'panasonic_ckp',
  'panasonic_dke',
  'panasonic_eke',
  'panasonic_jke',
  'panasonic_lke',
  'panasonic_nke',
  'philco_phs32',
  'r51m',
  'samsung_aqv',
  'samsung_aqv12msan',
  'samsung_fjm',
  'sharp',
  'toshiba',
  'toshiba_daiseikai',
  'vaillantvai8',
  'zhjg01',
  'zhlt01',
] as const;
const MODES = ['off', 'cool', 'heat', 'heat_cool', 'dry', 'fan_only'];
const FAN_MODES = ['auto', 'low', 'medium', 'high'];

const degrees = (fallback: number, label: string) => z.int().min(5).max(40).default(fallback).meta({ label });

export const irClimate = defineComponent({
  type: 'ir_climate',
  label: 'IR climate',
  category: 'Outputs',
  description: 'Controls an air conditioner or heat pump through an infrared LED.',
  params: {
    protocol: choice(PROTOCOLS, { label: 'Protocol' }, 'midea'),
    min_temperature: degrees(16, 'Lowest temperature'),
    max_temperature: degrees(30, 'Highest temperature'),
  },
  pins: { pin: { label: 'IR LED', use: 'pwm' } },
  imports: [
    {
      section: 'climate',
      platform: 'heatpumpir',
      fields: { protocol: 'protocol', min_temperature: 'min_temperature', max_temperature: 'max_temperature' },
    },
  ],
  refuse: (params) =>
    params.min_temperature < params.max_temperature ? undefined : 'Its lowest temperature must be below its highest.',
  build(part, { pin, protocol, min_temperature, max_temperature }) {
    const { at, keys } = part.entity('climate', '');
    const topics: Record<string, unknown> = {};
    const setting = (name: string, description: string, value: string, control: ActionControl) => {
      const [state, command] = [at?.state, at?.command].map((endpoint) => endpoint && withLevel(endpoint, name));
      const reading =
        control.kind === 'slider'
          ? ({ kind: 'number', unit: '°C', decimals: 0 } as const)
          : ({ kind: 'text' } as const);
      part.monitor(name, description, state, reading);
      part.action(name, description, command, { value, control, monitor: name });
      topics[`${name}_state_topic`] = part.assembly.entityTopic(state);
      topics[`${name}_command_topic`] = part.assembly.entityTopic(command);
    };
    setting('mode', 'Mode', 'off', { kind: 'select', options: MODES });
    setting('fan_mode', 'Fan speed', 'auto', { kind: 'select', options: FAN_MODES });
    const range = { min: min_temperature, max: max_temperature, step: 1, unit: '°C' };
    setting('target_temperature', 'Target temperature', String(Math.round((range.min + range.max) / 2)), {
      kind: 'slider',
      ...range,
    });

    const transmitter_id = part.id('transmitter');
    part.add('remote_transmitter', {
      id: transmitter_id,
      pin: part.pin(pin),
      carrier_duty_percent: '50%',
      rmt_symbols: part.rmtSymbols(),
      non_blocking: part.chip.rmt ? true : undefined,
    });
    part.add('climate', {
      platform: 'heatpumpir',
      ...keys,
      ...topics,
      transmitter_id,
      protocol,
      horizontal_default: 'auto',
      vertical_default: 'auto',
      min_temperature,
      max_temperature,
    });
  },
});
