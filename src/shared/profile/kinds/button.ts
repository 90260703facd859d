import type { EntityKind } from '../entity-builder';

export const button: EntityKind = {
  describe: (entity) => entity.buttons(['press']),
  native: {
    commands: { '': (payload) => (payload === 'PRESS' ? {} : undefined) },
  },
};
