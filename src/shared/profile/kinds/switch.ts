import type { EntityKind } from '../entity-builder';

export const onOffSwitch: EntityKind = {
  describe(entity) {
    entity.setting('state', { kind: 'switch', on: 'ON', off: 'OFF' });
    entity.buttons(['toggle'], 'state');
  },
};
