import type { EntityKind } from '../entity-builder';

export const event: EntityKind = {
  describe: (entity) =>
    entity.monitor(
      'value',
      { kind: 'text', options: entity.given('set_event_types') },
      { field: 'event_type', waitsForEvent: true },
    ),
  native: {
    resolve: (listed) => ({ calls: { set_event_types: listed.texts('eventTypes') } }),
    report: (state) => ({ '': JSON.stringify({ event_type: state.text('eventType') }) }),
  },
};
