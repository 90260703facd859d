import type { EntityKind } from '../entity-builder';

export const update: EntityKind = {
  describe(entity) {
    for (const field of ['installed_version', 'latest_version'])
      entity.monitor(field, { kind: 'text' }, { level: '', field });
    entity.buttons(['install']);
  },
  initial: { installed_version: 'simulated 1', latest_version: 'simulated 2' },
  obey: (_action, _payload, { latest_version }) => ({ installed_version: latest_version }),
  native: {
    report: (state) => ({
      '': JSON.stringify({
        installed_version: state.text('currentVersion'),
        latest_version: state.text('latestVersion'),
        title: state.text('title'),
        release_summary: state.text('releaseSummary') || undefined,
        release_url: state.text('releaseUrl') || undefined,
      }),
    }),
    commands: { '': (payload) => (payload === 'INSTALL' ? { command: 1 } : undefined) },
  },
};
