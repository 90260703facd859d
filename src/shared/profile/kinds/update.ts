import type { EntityKind } from '../entity-builder';

export const update: EntityKind = {
  describe(entity) {
    for (const field of ['installed_version', 'latest_version'])
      entity.monitor(field, { kind: 'text' }, { level: '', field });
    entity.buttons(['install']);
  },
  initial: { installed_version: 'simulated 1', latest_version: 'simulated 2' },
  obey: (_action, _payload, { latest_version }) => ({ installed_version: latest_version }),
};
