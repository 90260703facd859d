import { useState } from 'react';
import { type FieldSchema } from '@shared/entities/description';
import { isPlainObject } from '@shared/values';
import { useApi } from '../../api/queries';
import { useFormState, type FieldProps } from '../../form/form-context';
import { ObjectField } from '../../form/object-field';
import { TagsField } from '../device-filter';

/** Those that the device's definition uses, and any that the device has set. */
function SubstitutionsField(props: FieldProps) {
  const { schema, siblings, path, value, onChange } = props;
  const { errors = {} } = useFormState();
  const name = typeof siblings?.deviceDefinition === 'string' ? siblings.deviceDefinition || undefined : undefined;
  const { builtIn = [], own = [] } =
    useApi('GET devicedefinitions/:name/substitutions', { params: { name } }).data ?? {};
  const values = isPlainObject(value) ? value : {};
  const known = schema.properties ?? {};
  const isSet = (key: string) => {
    const given = values[key];
    return isPlainObject(given) ? Object.keys(given).length > 0 : given != null && given !== known[key]?.default;
  };
  // Once shown it stays, or a field would vanish as its default was typed into it.
  const [kept] = useState(() => Object.keys(values).filter(isSet));
  const text = (key: string, hint?: string): [string, FieldSchema] => [key, { type: 'string', label: key, hint }];
  const fields = [
    ...Object.entries(known).filter(
      ([key]) => builtIn.includes(key) || kept.includes(key) || isSet(key) || errors[`${path}.${key}`],
    ),
    ...kept.filter((key) => !Object.hasOwn(known, key)).map((key) => text(key)),
    ...own.map((each) => text(each.name, `Empty for the definition's: ${each.value}`)),
  ];
  if (fields.length === 0) return null;
  const withoutEmptied = (next: unknown) =>
    Object.fromEntries(
      Object.entries(next as object).filter(
        ([key, given]) => Object.hasOwn(known, key) || given || given === values[key],
      ),
    );
  return (
    <ObjectField
      {...props}
      required
      schema={{ ...schema, properties: Object.fromEntries(fields) }}
      onChange={(next) => onChange(withoutEmptied(next))}
    />
  );
}

export const DEVICE_FORM = { customFields: { substitutions: SubstitutionsField, tags: TagsField } };
