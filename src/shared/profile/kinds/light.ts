import type { EntityKind } from '../entity-builder';
import type { LightChannel } from '../../devices/subsystem';
import { isPlainObject } from '../../entities/description';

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
};
