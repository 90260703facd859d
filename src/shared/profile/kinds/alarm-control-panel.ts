import type { EntityKind } from '../entity-builder';

export const alarmControlPanel: EntityKind = {
  describe(entity) {
    const isTemplate = entity.platform === 'template';
    const hasCode = !isTemplate || entity.list('codes').length > 0;
    const arms = ['arm_away', 'arm_home', 'arm_night'].filter(
      (name) => !isTemplate || name === 'arm_away' || entity.has(`supports_${name}`),
    );
    entity.monitor('state', { kind: 'text' });
    for (const name of ['disarm', ...arms]) {
      const required = hasCode && (name === 'disarm' || entity.has('requires_code_to_arm'));
      entity.action(name, { kind: 'code', command: name.toUpperCase(), required }, { monitor: 'state' });
    }
  },
  initial: { state: 'disarmed' },
  obey: (action) => ({ state: action.replace('arm', 'armed') }),
};
