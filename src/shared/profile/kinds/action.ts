import { valueOfText } from '../../links/payload';
import { ARGUMENT_TYPES, argumentsSchema, type ActionArgument } from '../action-arguments';
import type { EntityKind } from '../entity-builder';
import type { NativeMessage } from '../native-side';

function argumentsOf(listed: NativeMessage): ActionArgument[] {
  const types = listed.numbers('argumentTypes');
  return listed.texts('argumentNames').map((name, at) => ({ name, type: ARGUMENT_TYPES[types[at]!] ?? 'string' }));
}

/** One of `api: actions:`. ESPHome has no topic for these, so the payload is ours: its arguments as a JSON object. */
export const action: EntityKind = {
  describe(entity) {
    const fields = entity.list('arguments') as ActionArgument[];
    entity.action('run', fields.length > 0 ? { kind: 'arguments', fields } : { kind: 'button' }, {
      value: {},
      description: entity.subsystem.label,
    });
  },
  native: {
    resolve: (listed) => ({ settings: { arguments: argumentsOf(listed) } }),
    commands: {
      ''(payload, _state, listed) {
        const fields = argumentsOf(listed);
        return fields.length === 0 ? {} : argumentsSchema(fields).safeParse(valueOfText(payload)).data;
      },
    },
  },
};
