import type { EntityKind } from '../entity-builder';

export const lock: EntityKind = {
  describe(entity) {
    entity.monitor('state', { kind: 'text' });
    entity.buttons(['lock', 'unlock', entity.has('supports_open') && 'open'], 'state');
  },
  initial: { state: 'UNLOCKED' },
  obey: (action) => ({ state: action === 'lock' ? 'LOCKED' : 'UNLOCKED' }),
};
