import type { EntityKind } from '../entity-builder';
import { fieldOf, onOff, setsSwitch, switchedBy } from '../native-side';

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
  native: {
    resolve: (listed) => ({
      settings: {
        speed_count: listed.flag('supportsSpeed') ? listed.number('supportedSpeedCount') : undefined,
        has_oscillating: listed.flag('supportsOscillation'),
        has_direction: listed.flag('supportsDirection'),
      },
    }),
    report: (state) => ({
      '': onOff(state.flag('state')),
      direction: state.word('direction', ['forward', 'reverse']),
      oscillation: state.flag('oscillating') ? 'oscillate_on' : 'oscillate_off',
      speed_level: String(state.number('speedLevel')),
    }),
    commands: {
      '': setsSwitch('state'),
      oscillation: setsSwitch('oscillating', 'oscillate_on', 'oscillate_off'),
      direction(payload, state) {
        const isReversed = switchedBy(payload, state.number('direction') === 1, 'reverse', 'forward');
        return fieldOf('direction', isReversed === undefined ? undefined : Number(isReversed));
      },
      speed_level: (payload, _state, listed) =>
        /^\d+$/.test(payload) && Number(payload) <= listed.number('supportedSpeedCount')
          ? { speedLevel: Number(payload) }
          : undefined,
    },
  },
};
