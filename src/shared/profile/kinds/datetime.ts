import type { EntityKind } from '../entity-builder';
import { MOMENT_EXAMPLES, momentSchema, type MomentParts } from '../moment';

const kindFor = (parts: MomentParts): EntityKind => ({
  describe: (entity) => entity.setting('value', { kind: 'moment', parts }, { mayStaySilent: true }),
  get initial() {
    return { value: JSON.stringify(momentSchema(parts).parse(MOMENT_EXAMPLES[parts])) };
  },
});

export const [date, time, datetime] = [kindFor('date'), kindFor('time'), kindFor('datetime')];
