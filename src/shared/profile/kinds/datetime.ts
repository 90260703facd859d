import { valueOfText } from '../../links/payload';
import type { EntityKind } from '../entity-builder';
import { FIELDS_OF, MOMENT_EXAMPLES, momentSchema, textOfMoment, type MomentParts } from '../moment';
import type { NativeMessage } from '../native-side';

/** A date with a time travels as seconds since 1970, and the board does not tell its zone. It is taken to be ours. */
function momentIn(state: NativeMessage, parts: MomentParts) {
  if (parts !== 'datetime') return Object.fromEntries(FIELDS_OF[parts].map((field) => [field, state.number(field)]));
  const at = new Date(state.number('epochSeconds') * 1000);
  const [year, month, day] = [at.getFullYear(), at.getMonth() + 1, at.getDate()];
  return { year, month, day, hour: at.getHours(), minute: at.getMinutes(), second: at.getSeconds() };
}

function commandOf(payload: string, parts: MomentParts) {
  const { data } = momentSchema(parts).safeParse(valueOfText(payload));
  if (!data || parts !== 'datetime') return data;
  const epochSeconds = Date.parse(textOfMoment(data)) / 1000;
  return epochSeconds >= 0 && epochSeconds < 2 ** 32 ? { epochSeconds } : undefined;
}

const kindFor = (parts: MomentParts): EntityKind => ({
  describe: (entity) => entity.setting('value', { kind: 'moment', parts }, { mayStaySilent: true }),
  get initial() {
    return { value: JSON.stringify(momentSchema(parts).parse(MOMENT_EXAMPLES[parts])) };
  },
  native: {
    report: (state) => ({ '': JSON.stringify(momentIn(state, parts)) }),
    commands: { '': (payload) => commandOf(payload, parts) },
  },
});

export const [date, time, datetime] = [kindFor('date'), kindFor('time'), kindFor('datetime')];
