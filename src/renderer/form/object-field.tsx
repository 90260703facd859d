import { IconPlus, IconX } from '@tabler/icons-react';
import { IconButton } from '../ui/icon-button';
import { FieldGroup } from './field-group';
import { startingValue } from './field-kind';
import { useFormState, type FieldProps } from './form-context';
import { ObjectFields } from './object-fields';

/** An optional object shows its fields only once it is added, which is also what ends a recursive schema. */
export function ObjectField(props: FieldProps) {
  const { label, schema, value, onChange, required, locked } = props;
  const { root } = useFormState();
  const optional = !required && schema.default === undefined;
  const present = value != null || !optional;
  const action = present ? (
    <IconButton label={`Remove ${label}`} icon={IconX} onClick={() => onChange(undefined)} />
  ) : (
    <IconButton label={`Add ${label}`} icon={IconPlus} onClick={() => onChange(startingValue(schema, root))} />
  );
  return (
    <FieldGroup field={props} action={optional && !locked && action}>
      {present && <ObjectFields {...props} />}
    </FieldGroup>
  );
}
