import type { EntityKind } from '../entity-builder';
import { setsText } from '../native-side';

export const select: EntityKind = {
  describe: (entity) =>
    entity.setting(
      'value',
      { kind: 'select', options: entity.given('set_options') },
      { value: entity.text('initial_option'), mayStaySilent: true },
    ),
  native: {
    resolve: (listed) => ({ calls: { set_options: listed.texts('options') } }),
    report: (state) => ({ '': state.text('state') }),
    commands: { '': setsText('state') },
  },
};
