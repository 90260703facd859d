import { Select, Stack } from '@mantine/core';
import { useState } from 'react';
import { fieldsOf, type FieldSchema } from '@shared/entities/description';
import { isPlainObject } from '@shared/values';
import { literalsOf, startingValue, variantsOf } from './field-kind';
import { useFormState, useInputProps, type FieldProps } from './form-context';

const tagOf = (variant: FieldSchema) => fieldsOf(variant).find(([, field]) => field.const !== undefined);

function holds(variant: FieldSchema, value: unknown): boolean {
  const tag = tagOf(variant);
  if (tag) return isPlainObject(value) && value[tag[0]] === tag[1].const;
  const type = Array.isArray(value) ? 'array' : typeof value;
  return literalsOf(variant)?.includes(value) ?? type === (variant.type === 'integer' ? 'number' : variant.type);
}

/** A union of different shapes: first which one, then its value. */
export function VariantsField(props: FieldProps) {
  const { label, schema, value, onChange } = props;
  const { root, Field } = useFormState();
  const variants = variantsOf(schema, root);
  const [picked, setPicked] = useState(0);
  /** Text on its way to a number, such as "-", must not switch to the variant for text. */
  const [typed, setTyped] = useState<{ value: unknown }>();
  const isOwn = typed !== undefined && typed.value === value;
  const at = isOwn || holds(variants[picked]!, value) ? picked : variants.findIndex((variant) => holds(variant, value));
  const current = at < 0 ? picked : at;
  const names = variants.map((variant, index) => ({
    value: String(index),
    label: String(variant.label ?? tagOf(variant)?.[1].const ?? variant.const ?? variant.type ?? 'any'),
  }));
  return (
    <Stack gap={6}>
      <Select
        {...useInputProps(props)}
        error={undefined}
        data={names}
        allowDeselect={false}
        value={String(current)}
        onChange={(index) => {
          setPicked(Number(index));
          onChange(startingValue(variants[Number(index)]!, root));
        }}
      />
      {variants[current]!.const === undefined && (
        <Field
          {...props}
          label={`${label} value`}
          schema={variants[current]!}
          required
          bare
          onChange={(next) => {
            setPicked(current);
            setTyped({ value: next });
            onChange(next);
          }}
        />
      )}
    </Stack>
  );
}
