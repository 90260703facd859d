import { TagsInput, type TagsInputProps } from '@mantine/core';
import { useFormState, useInputProps, type FieldProps } from '../../form/form-context';
import { useChoices } from './use-choices';

/** Takes any tag, and suggests those in use. */
export function TagsPicker({ onChange, ...props }: TagsInputProps) {
  const { tags } = useChoices();
  const split = (typed: string[]) =>
    [...new Set(typed.flatMap((text) => text.split(',').map((tag) => tag.trim())))].filter(Boolean);
  return (
    <TagsInput
      data={tags}
      limit={50}
      splitChars={[]}
      placeholder={props.value?.length || props.readOnly ? undefined : 'Type a tag, then Enter'}
      onChange={(typed) => onChange?.(split(typed))}
      {...props}
    />
  );
}

export function TagsField(props: FieldProps) {
  const { path, value, onChange } = props;
  const input = useInputProps(props);
  const { errors = {} } = useFormState();
  return (
    <TagsPicker
      {...input}
      error={
        input.error ??
        Object.entries(errors)
          .find(([at]) => at.startsWith(`${path}.`))?.[1]
          .join(', ')
      }
      value={Array.isArray(value) ? value.map(String) : []}
      onChange={(tags) => onChange(tags.length > 0 ? tags : undefined)}
    />
  );
}
