import type { EntityKind } from '../entity-builder';

export const textSensor: EntityKind = {
  topicLevel: 'sensor',
  // Many report only a change, whatever their interval.
  describe: (entity) => entity.monitor('value', { kind: 'text' }, { mayStaySilent: true }),
  native: {
    report: (state) => ({ '': state.text('state') }),
  },
};
