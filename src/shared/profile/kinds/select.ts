import type { EntityKind } from '../entity-builder';

export const select: EntityKind = {
  describe: (entity) =>
    entity.setting(
      'value',
      { kind: 'select', options: entity.given('set_options') },
      { value: entity.text('initial_option'), mayStaySilent: true },
    ),
};
