import type { EntityKind } from '../entity-builder';
import { setsText } from '../native-side';

export const text: EntityKind = {
  describe(entity) {
    const secret = entity.text('mode')?.toUpperCase() === 'PASSWORD' || undefined;
    const [minLength, maxLength] = [entity.number('min_length') ?? 0, entity.number('max_length') ?? 255];
    entity.setting(
      'value',
      { kind: 'text', minLength, maxLength, secret },
      { value: secret ? '' : entity.text('initial_value'), mayStaySilent: true },
    );
  },
  native: {
    resolve: (listed) => ({
      settings: {
        min_length: listed.number('minLength'),
        max_length: listed.number('maxLength'),
        mode: listed.word('mode', ['TEXT', 'PASSWORD']),
      },
    }),
    report: (state) => ({ '': state.text('state') }),
    commands: { '': setsText('state') },
  },
};
