import type { EntityKind } from '../entity-builder';

/** Those whose settings say all that they can do. */
const STATED = ['template', 'speed', 'binary', 'hbridge'];

export const fan: EntityKind = {
  describe(entity) {
    const optional = !STATED.includes(entity.platform) || undefined;
    const max = entity.number('speed_count');
    entity.setting('state', { kind: 'switch', on: 'ON', off: 'OFF' });
    entity.buttons(['toggle'], 'state');
    if (max || optional)
      entity.setting(
        'speed',
        { kind: 'slider', min: 1, max: max ?? 100, step: 1 },
        { level: 'speed_level', optional: max ? undefined : true },
      );
    if (optional || entity.has('has_oscillating') || entity.has('oscillation_output'))
      entity.setting('oscillation', { kind: 'switch', on: 'oscillate_on', off: 'oscillate_off' }, { optional });
    if (optional || entity.platform === 'hbridge' || entity.has('has_direction') || entity.has('direction_output'))
      entity.setting('direction', { kind: 'select', options: ['forward', 'reverse'] }, { optional });
  },
};
