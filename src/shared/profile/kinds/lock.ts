import type { EntityKind } from '../entity-builder';
import { setsWord } from '../native-side';

/** In the order of the native API's enum. */
const STATES = ['UNKNOWN', 'LOCKED', 'UNLOCKED', 'JAMMED', 'LOCKING', 'UNLOCKING', 'OPENING', 'OPEN'];

export const lock: EntityKind = {
  describe(entity) {
    entity.monitor('state', { kind: 'text' });
    entity.buttons(['lock', 'unlock', entity.has('supports_open') && 'open'], 'state');
  },
  initial: { state: 'UNLOCKED' },
  obey: (action) => ({ state: action === 'lock' ? 'LOCKED' : 'UNLOCKED' }),
  native: {
    resolve: (listed) => ({ settings: { supports_open: listed.flag('supportsOpen') } }),
    report: (state) => ({ '': state.word('state', STATES, 'UNKNOWN') }),
    commands: { '': setsWord('command', ['unlock', 'lock', 'open']) },
  },
};
