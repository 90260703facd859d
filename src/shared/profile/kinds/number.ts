import type { EntityKind } from '../entity-builder';
import { fixed, setsNumber } from '../native-side';

export const number: EntityKind = {
  describe(entity) {
    const [min, max] = [entity.number('min_value') ?? 0, entity.number('max_value') ?? 100];
    const [step, unit] = [entity.number('step') || 1, entity.text('unit_of_measurement')];
    const mode = entity.text('mode');
    const boxOnly = mode === 'BOX' || (mode !== 'SLIDER' && (max - min) / step > 1000) || undefined;
    entity.setting(
      'value',
      { kind: 'slider', min, max, step, unit, boxOnly },
      { value: entity.number('initial_value')?.toString(), mayStaySilent: true },
    );
  },
  native: {
    resolve: (listed) => ({
      settings: {
        min_value: listed.decimal('minValue'),
        max_value: listed.decimal('maxValue'),
        step: listed.decimal('step'),
        mode: listed.word('mode', ['AUTO', 'BOX', 'SLIDER']),
      },
    }),
    report: (state) => ({ '': fixed(state.number('state'), 6) }),
    commands: { '': setsNumber('state') },
  },
};
