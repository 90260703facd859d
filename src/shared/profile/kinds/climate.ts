import { isPlainObject } from '../../values';
import { decimalsIn, type EntityBuilder, type EntityKind } from '../entity-builder';
import {
  fieldOf,
  fixed,
  fixedIfKnown,
  placeOf,
  setsNumber,
  setsWord,
  type NativeCommand,
  type NativeMessage,
} from '../native-side';

const MODES = ['heat', 'cool', 'heat_cool', 'auto', 'dry', 'fan_only'];
const FAN_MODES = ['auto', 'low', 'medium', 'high', 'on', 'off', 'middle', 'focus', 'diffuse', 'quiet'];
const SWING_MODES = ['off', 'both', 'vertical', 'horizontal'];
const PRESETS = ['none', 'home', 'away', 'boost', 'comfort', 'eco', 'sleep', 'activity'];
/** Those whose settings say all that they can do. Other drivers say it only in C++, so all is offered that they report. */
const STATED = ['thermostat', 'bang_bang', 'pid', 'template'];

const listed = (entity: EntityBuilder, key: string) => entity.texts(key).map((word) => word.toLowerCase());

function modesOf(entity: EntityBuilder): string[] {
  const own = listed(entity, 'supported_modes');
  if (own.length > 0) return own;
  const can = (mode: string) => entity.has(`supports_${mode}`) || entity.has(`${mode}_output`);
  if (entity.platform === 'thermostat') return MODES.filter(can);
  if (STATED.includes(entity.platform))
    return [...['heat', 'cool'].filter(can), ...(can('heat') && can('cool') ? ['heat_cool'] : [])];
  const isRemote = entity.derivesFrom('ClimateIR');
  return MODES.filter((mode) => !isRemote || (mode === 'heat' || mode === 'cool' ? can(mode) : mode !== 'auto'));
}

function presetsOf(entity: EntityBuilder): string[] {
  const named = entity.list('preset').flatMap((preset) => (isPlainObject(preset) ? String(preset.name) : []));
  return [
    ...listed(entity, 'supported_presets'),
    ...entity.texts('custom_presets'),
    ...named.map((name) => (PRESETS.includes(name.toLowerCase()) ? name.toLowerCase() : name)),
    ...(entity.has('away_config') ? ['home', 'away'] : []),
  ];
}

/** In the order of the native API's enums, as the presets and swing modes above are. */
const NATIVE = {
  modes: ['off', 'heat_cool', 'cool', 'heat', 'fan_only', 'dry', 'auto'],
  fanModes: ['on', 'off', 'auto', 'low', 'medium', 'high', 'middle', 'focus', 'diffuse', 'quiet'],
  actions: ['off', 'unknown', 'cooling', 'heating', 'idle', 'drying', 'fan', 'defrosting'],
};

const stepOf = (listed: NativeMessage, of: 'Target' | 'Current') => listed.decimal(`visual${of}TemperatureStep`) || 0.1;

/** The API sends the enum's first word where nothing is chosen, and MQTT an empty text. */
const chosen = (word: string, supported: string[]) => (supported.includes(word) ? word : '');

const setsChoice =
  (field: string, customField: string, words: string[]): NativeCommand =>
  (payload) =>
    fieldOf(field, placeOf(payload, words)) ?? { [customField]: payload };

export const climate: EntityKind = {
  describe(entity) {
    const optional = !STATED.includes(entity.platform) || undefined;
    const range = (key: string, usual: number) => entity.number(`visual.${key}`) ?? entity.number(key) ?? usual;
    const step = entity.number('visual.temperature_step.target_temperature') ?? (optional ? 1 : 0.1);
    const [min, max] = [range('min_temperature', 10), range('max_temperature', 30)];
    const degrees = { kind: 'slider', min, max, step, unit: '°C' } as const;
    const value = String(Math.round((min + max) / 2));
    const choice = (name: string, own: string[], usual: string[]) => {
      const options = own.length > 0 ? own : optional ? usual : [];
      if (options.length > 0)
        entity.setting(name, { kind: 'select', options }, own.length > 0 ? { mayStaySilent: true } : { optional });
    };
    const modes = (kind: string, all: string[]) => [
      ...listed(entity, `supported_${kind}s`),
      ...entity.texts(`custom_${kind}s`),
      ...all.filter((mode) => entity.has(`supports_${kind}_${mode}`)),
    ];
    const measured = (name: string, unit: string, decimals: number, typical: [number, number], sensor: string) => {
      const isThere = entity.has(sensor) || entity.has(`supports_${name}`);
      if (isThere || optional)
        entity.monitor(
          name,
          { kind: 'number', unit, decimals, typical },
          isThere ? { mayStaySilent: true } : { optional },
        );
    };

    const precision = decimalsIn(entity.number('visual.temperature_step.current_temperature') ?? 0.1);
    measured('current_temperature', '°C', precision, [18, 24], 'sensor');
    measured('current_humidity', '%', 0, [35, 65], 'humidity_sensor');
    entity.setting('mode', { kind: 'select', options: [...new Set(['off', ...modesOf(entity)])] });
    if (entity.platform !== 'template' || entity.has('supports_action'))
      entity.monitor('action', { kind: 'text' }, { description: 'Now', optional });

    const hasTwoPoints =
      entity.platform === 'bang_bang' ||
      entity.has('supports_two_points') ||
      entity.has('supports_two_point_target_temperature');
    if (!hasTwoPoints) entity.setting('target_temperature', degrees, { value, mayStaySilent: optional });
    for (const end of hasTwoPoints || optional ? ['low', 'high'] : [])
      entity.setting(`target_temperature_${end}`, degrees, { value, optional });
    if (
      optional ||
      ['target_humidity', 'humidification', 'dehumidification'].some((what) => entity.has(`supports_${what}`))
    ) {
      const percent = { min: range('min_humidity', 30), max: range('max_humidity', 99), step: 1, unit: '%' };
      entity.setting('target_humidity', { kind: 'slider', ...percent }, { optional, mayStaySilent: true });
    }
    choice('fan_mode', modes('fan_mode', FAN_MODES), FAN_MODES);
    choice('swing_mode', modes('swing_mode', SWING_MODES), SWING_MODES);
    choice('preset', presetsOf(entity), PRESETS);
  },
  // Where ESPHome starts an air conditioner.
  initial: { target_temperature: '24', action: 'off' },
  obey: (action, _payload, { mode }) => (action === 'mode' ? { action: mode === 'off' ? 'off' : 'idle' } : undefined),
  native: {
    resolve: (listed) => ({
      settings: {
        supported_modes: ['off', ...listed.words('supportedModes', NATIVE.modes)],
        supported_fan_modes: listed.words('supportedFanModes', NATIVE.fanModes),
        custom_fan_modes: listed.texts('supportedCustomFanModes'),
        supported_swing_modes: listed.words('supportedSwingModes', SWING_MODES),
        supported_presets: listed.words('supportedPresets', PRESETS),
        custom_presets: listed.texts('supportedCustomPresets'),
        supports_action: listed.flag('supportsAction'),
        supports_current_temperature: listed.flag('supportsCurrentTemperature'),
        supports_current_humidity: listed.flag('supportsCurrentHumidity'),
        supports_target_humidity: listed.flag('supportsTargetHumidity'),
        supports_two_points:
          listed.flag('supportsTwoPointTargetTemperature') || listed.flag('requiresTwoPointTargetTemperature'),
        visual: {
          min_temperature: listed.decimal('visualMinTemperature'),
          max_temperature: listed.decimal('visualMaxTemperature'),
          min_humidity: listed.decimal('visualMinHumidity'),
          max_humidity: listed.decimal('visualMaxHumidity'),
          temperature_step: {
            target_temperature: stepOf(listed, 'Target'),
            current_temperature: stepOf(listed, 'Current'),
          },
        },
      },
    }),
    report(state, listed) {
      const target = (field: string) => fixed(state.number(field), decimalsIn(stepOf(listed, 'Target')));
      return {
        mode: state.word('mode', NATIVE.modes),
        current_temperature: fixedIfKnown(state.number('currentTemperature'), decimalsIn(stepOf(listed, 'Current'))),
        target_temperature: target('targetTemperature'),
        target_temperature_low: target('targetTemperatureLow'),
        target_temperature_high: target('targetTemperatureHigh'),
        current_humidity: fixedIfKnown(state.number('currentHumidity'), 0),
        target_humidity: fixedIfKnown(state.number('targetHumidity'), 0),
        preset:
          state.text('customPreset') ||
          chosen(state.word('preset', PRESETS), listed.words('supportedPresets', PRESETS)),
        action: state.word('action', NATIVE.actions),
        fan_mode:
          state.text('customFanMode') ||
          chosen(state.word('fanMode', NATIVE.fanModes), listed.words('supportedFanModes', NATIVE.fanModes)),
        swing_mode: state.word('swingMode', SWING_MODES),
      };
    },
    commands: {
      mode: setsWord('mode', NATIVE.modes),
      target_temperature: setsNumber('targetTemperature'),
      target_temperature_low: setsNumber('targetTemperatureLow'),
      target_temperature_high: setsNumber('targetTemperatureHigh'),
      target_humidity: setsNumber('targetHumidity'),
      preset: setsChoice('preset', 'customPreset', PRESETS),
      fan_mode: setsChoice('fanMode', 'customFanMode', NATIVE.fanModes),
      swing_mode: setsWord('swingMode', SWING_MODES),
    },
  },
};
