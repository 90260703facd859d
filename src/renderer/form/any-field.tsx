import { Select } from '@mantine/core';
import type { ComponentType } from 'react';
import { BooleanField } from './boolean-field';
import { ChoiceField } from './choice-field';
import { DateField } from './date-field';
import { kindOf, type FieldKind } from './field-kind';
import { useFormState, useInputProps, type FieldProps } from './form-context';
import { JsonField } from './json-field';
import { LinkField } from './link-field';
import { ListField } from './list-field';
import { NumberField } from './number-field';
import { ObjectField } from './object-field';
import { RecordField } from './record-field';
import { TextField } from './text-field';
import { VariantsField } from './variants-field';

const INPUTS: Record<FieldKind, ComponentType<FieldProps>> = {
  text: TextField,
  date: DateField,
  link: LinkField,
  number: NumberField,
  boolean: BooleanField,
  choice: ChoiceField,
  choices: ChoiceField,
  list: ListField,
  object: ObjectField,
  record: RecordField,
  variants: VariantsField,
  json: JsonField,
};

export function AnyField(props: FieldProps) {
  const { root, customFields } = useFormState();
  const input = useInputProps(props);
  const { dependsOn, dependsOnValue } = props.schema;
  const needed = dependsOn === undefined ? true : props.siblings?.[dependsOn];
  const isUnset = needed == null || needed === '' || needed === false;
  if (dependsOnValue === undefined ? isUnset : needed !== dependsOnValue) {
    const hint = isUnset ? `Fill ${dependsOn} property first` : `Only with “${String(dependsOnValue)}”`;
    return <Select {...input} disabled placeholder={hint} />;
  }

  const custom = customFields && Object.hasOwn(customFields, props.path) ? customFields[props.path] : undefined;
  const Input = custom ?? INPUTS[kindOf(props.schema, root)];
  return <Input {...props} />;
}
