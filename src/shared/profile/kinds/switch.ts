import type { EntityKind } from '../entity-builder';
import { onOff, setsSwitch } from '../native-side';

export const onOffSwitch: EntityKind = {
  describe(entity) {
    entity.setting('state', { kind: 'switch', on: 'ON', off: 'OFF' });
    entity.buttons(['toggle'], 'state');
  },
  native: {
    report: (state) => ({ '': onOff(state.flag('state')) }),
    commands: { '': setsSwitch('state') },
  },
};
