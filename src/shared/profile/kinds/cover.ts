import type { EntityKind } from '../entity-builder';
import { fixed, placeOf, setsNumber } from '../native-side';

const PERCENT = { kind: 'slider', min: 0, max: 100, step: 1, unit: '%' } as const;
/** These work the position out from the time that the motor has run. */
const TIMED = ['time_based', 'endstop', 'feedback', 'current_based'];

/** A valve is the same, with no tilt. */
export const cover: EntityKind = {
  describe(entity) {
    const inJson = (field: string) => (entity.has('mqtt_json_state_payload') ? { level: '', field } : {});
    const isStated = entity.platform === 'template' || TIMED.includes(entity.platform);
    entity.monitor('state', { kind: 'text' }, inJson('state'));
    entity.buttons(['open', (entity.platform !== 'template' || entity.has('has_stop')) && 'stop', 'close'], 'state');
    const has = {
      position: TIMED.includes(entity.platform) || entity.has('has_position'),
      tilt: entity.has('has_tilt'),
    };
    for (const name of entity.subsystem.type === 'cover' ? (['position', 'tilt'] as const) : (['position'] as const)) {
      if (isStated && !has[name]) continue;
      const reading = { kind: 'number', unit: '%', decimals: 0 } as const;
      entity.monitor(name, reading, { ...inJson(name), optional: !isStated || undefined });
      entity.action(name, PERCENT, { level: name, monitor: name });
    }
  },
  initial: { state: 'closed' },
  obey(action, _payload, states) {
    const position = { open: '100', close: '0', position: states.position }[action];
    return position === undefined ? undefined : { position, state: position === '0' ? 'closed' : 'open' };
  },
  native: {
    resolve: (listed) => ({
      settings: {
        has_stop: listed.flag('supportsStop'),
        has_position: listed.flag('supportsPosition'),
        has_tilt: listed.flag('supportsTilt'),
      },
    }),
    report(state, listed) {
      const percent = (field: string) => fixed(Math.round(Math.fround(state.number(field) * 100)), 0);
      const position = state.number('position');
      const atRest = position === 0 ? 'closed' : position === 1 || listed.flag('supportsPosition') ? 'open' : 'unknown';
      return {
        position: percent('position'),
        tilt: percent('tilt'),
        '': state.word('currentOperation', [atRest, 'opening', 'closing']),
      };
    },
    commands: {
      '': (payload) =>
        [{ position: 1 }, { position: 0 }, { stop: true }][placeOf(payload, ['open', 'close', 'stop']) ?? -1],
      position: setsNumber('position', 100),
      tilt: setsNumber('tilt', 100),
    },
  },
};
