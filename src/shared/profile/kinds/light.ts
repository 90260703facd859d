import { isPlainObject } from '../../values';
import type { EntityKind } from '../entity-builder';
import { onOff, switchedBy, type NativeFields, type NativeMessage } from '../native-side';
import type { LightChannel } from '../../definitions/subsystem';
import { valueOfText } from '../../links/payload';

/** The bits of a colour mode. */
const CAN = { dim: 2, white: 4, temperature: 8, coldWarm: 16, rgb: 32 };
const MODE_NAMES: Record<number, string> = {
  1: 'onoff',
  3: 'brightness',
  7: 'white',
  11: 'color_temp',
  19: 'cwww',
  35: 'rgb',
  39: 'rgbw',
  47: 'rgbct',
  51: 'rgbww',
};

const effectsOf = (listed: NativeMessage) => listed.texts('effects').filter((name) => name !== 'None');

function jsonOf(state: NativeMessage, effects: string[]) {
  const mode = state.number('colorMode');
  const when = <T extends object>(ability: number, keys: T) => (mode & ability ? keys : undefined);
  const level = (field: string, share = 1) => Math.round(Math.fround(Math.fround(state.number(field) * share) * 255));
  const [r, g, b] = ['red', 'green', 'blue'].map((field) => level(field, state.number('colorBrightness')));
  const effect = state.text('effect') || 'None';
  return {
    ...(effects.length > 0 && { effect, effect_index: effects.indexOf(effect) + 1, effect_count: effects.length }),
    color_mode: MODE_NAMES[mode],
    state: onOff(state.flag('state')),
    ...when(CAN.dim, { brightness: level('brightness') }),
    color: {
      ...when(CAN.rgb, { r, g, b }),
      ...when(CAN.white, { w: level('white') }),
      ...when(CAN.coldWarm, { c: level('coldWhite'), w: level('warmWhite') }),
    },
    ...when(CAN.white, { white_value: level('white') }),
    ...when(CAN.temperature, { color_temp: Math.trunc(state.number('colorTemperature')) }),
  };
}

function commandOf(payload: string, state: NativeMessage): NativeFields | undefined {
  const json = valueOfText(payload);
  if (!isPlainObject(json)) return undefined;
  const upTo = (most: number, value: unknown, scale: number) =>
    typeof value === 'number' && value >= 0 && value <= most ? value * scale : undefined;
  const share = (value: unknown) => upTo(255, value, 1 / 255);
  const color = isPlainObject(json.color) ? json.color : {};
  const [r, g, b, c, w] = ['r', 'g', 'b', 'c', 'w'].map((key) => share(color[key]));
  const given = [r, g, b].filter((each) => each !== undefined);
  return {
    state: typeof json.state === 'string' ? switchedBy(json.state, state.flag('state')) : undefined,
    brightness: share(json.brightness),
    // The API takes the three only together.
    ...(given.length > 0 && {
      hasRgb: true,
      red: r ?? state.number('red'),
      green: g ?? state.number('green'),
      blue: b ?? state.number('blue'),
      colorBrightness: Math.max(...given),
    }),
    coldWhite: c,
    warmWhite: c === undefined ? undefined : w,
    white: share(json.white_value) ?? (c === undefined ? w : undefined),
    colorTemperature: upTo(65_535, json.color_temp, 1),
    flashLength: upTo(65_535, json.flash, 1000),
    transitionLength: upTo(65_535, json.transition, 1000),
    effect: typeof json.effect === 'string' ? json.effect : undefined,
  };
}

export const light: EntityKind = {
  describe(entity) {
    // Each is `{pulse: {name}}`.
    const effects = entity
      .list('effects')
      .flatMap((effect) => Object.values(isPlainObject(effect) ? effect : {}))
      .flatMap((settings) => (isPlainObject(settings) && typeof settings.name === 'string' ? settings.name : []));
    const isStrip = entity.derivesFrom('AddressableLight');
    const hasWhiteLeds = entity.has('is_rgbw') || /W/.test(entity.text('channel_colors') ?? entity.text('type') ?? '');
    const has: Record<LightChannel, boolean> = {
      // Only a light that can be dimmed has this setting.
      brightness: entity.number('gamma_correct') !== undefined,
      colour: isStrip || entity.has('red'),
      white: isStrip ? hasWhiteLeds : entity.has('white'),
    };
    const channels = (Object.keys(has) as LightChannel[]).filter((channel) => has[channel]);
    const [cold, warm] = ['cold', 'warm'].map((end) => entity.number(`${end}_white_color_temperature`));
    const mireds: [number, number] | undefined = cold && warm ? [Math.ceil(cold), Math.floor(warm)] : undefined;
    entity.setting('state', { kind: 'light', effects, channels, mireds });
  },
  native: {
    resolve(listed) {
      const can = (ability: number) => listed.numbers('supportedColorModes').some((mode) => mode & ability);
      const hasMireds = can(CAN.temperature | CAN.coldWarm);
      return {
        settings: {
          effects: effectsOf(listed).map((name) => ({ effect: { name } })),
          gamma_correct: can(CAN.dim) ? 1 : undefined,
          red: can(CAN.rgb),
          white: can(CAN.white),
          cold_white_color_temperature: hasMireds ? listed.decimal('minMireds') : undefined,
          warm_white_color_temperature: hasMireds ? listed.decimal('maxMireds') : undefined,
        },
      };
    },
    report: (state, listed) => ({ '': JSON.stringify(jsonOf(state, effectsOf(listed))) }),
    commands: { '': commandOf },
  },
};
