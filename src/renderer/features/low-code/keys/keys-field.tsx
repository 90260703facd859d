import { keysFromWire, keysToWire } from '@shared/low-code/keys';
import { FieldGroup } from '../../../form/field-group';
import { useFormState, type FieldProps } from '../../../form/form-context';
import { KeyList } from './key-list';

/** An object's keys, or a task's parameters. */
export function KeysField(props: FieldProps) {
  const { path, value, onChange, locked } = props;
  const { errors } = useFormState();
  const keys = keysFromWire(value ?? {}, path);
  return (
    <FieldGroup field={{ ...props, schema: {} }} count={Object.keys(keys).length}>
      <KeyList
        keys={keys}
        onChange={(next) => onChange(keysToWire(next))}
        locked={locked}
        errorOf={(name) =>
          Object.entries(errors ?? {})
            .flatMap(([at, messages]) => (`${at}.`.startsWith(`${path}.${name}.`) ? messages : []))
            .join(', ')
        }
      />
    </FieldGroup>
  );
}
