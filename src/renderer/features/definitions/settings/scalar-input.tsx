import { Autocomplete, FileButton, PasswordInput, Select, Textarea, TextInput } from '@mantine/core';
import { IconFolderOpen, IconLambda } from '@tabler/icons-react';
import { idsOfClass } from '@shared/definitions/esphome/declared-ids';
import { rangeOf } from '@shared/definitions/esphome/faults';
import { isTagged, optionFor, type Scalar } from '@shared/definitions/esphome/field';
import { hintFor } from '@shared/definitions/esphome/labels';
import { hexAddress } from '@shared/definitions/param-kinds';
import { isYes } from '@shared/definitions/yaml/booleans';
import { NumberInput } from '../../../form/number-input';
import { IconButton } from '../../../ui/icon-button';
import { attempt } from '../../../ui/toasts';
import { faultAt, useSettings, type SettingProps } from './settings-context';
import { YamlInput } from './yaml-input';

const yesOrNo = (value: unknown) => (isYes(value) ? 'Yes' : 'No');

/** One value. An empty input leaves it to ESPHome's default, which it shows. */
export function ScalarInput({ field, value, path, label }: SettingProps) {
  const { ids, faults, set, addFile } = useSettings();
  const { kind, options = [] } = field;
  const isLambda = isTagged(value) && value.tag === '!lambda';
  const shown = (each: unknown) =>
    kind === 'boolean' ? yesOrNo(each) : field.hex && typeof each === 'number' ? hexAddress(each) : String(each);
  const change = (next: unknown) => set(path, next === '' || next === null ? undefined : next);
  const example = field.example !== undefined && kind !== 'integer' && kind !== 'number' && `Such as ${field.example}`;
  const common = {
    label: field.unit ? `${label} (${field.unit})` : label,
    withAsterisk: field.required,
    description: [rangeOf(field), hintFor(field.key)].filter(Boolean).join('. ') || undefined,
    inputWrapperOrder: ['label', 'input', 'description', 'error'] as ('label' | 'input' | 'description' | 'error')[],
    placeholder: field.default === undefined ? example || undefined : shown(field.default),
    error: faultAt(faults, path),
    ...(field.templatable && {
      rightSectionPointerEvents: 'all' as const,
      rightSection: (
        <IconButton
          size="sm"
          label={isLambda ? `Use a plain value for ${label}` : `Compute ${label} with a lambda`}
          icon={IconLambda}
          variant={isLambda ? 'light' : 'subtle'}
          onClick={() => change(isLambda ? undefined : { tag: '!lambda', text: '' })}
        />
      ),
    }),
  };
  const text = value == null ? '' : shown(value);
  const typed = {
    value: text,
    onChange: (event: { currentTarget: { value: string } }) => change(event.currentTarget.value),
  };
  const picked = (
    data: { value: string; label: string }[],
    current: string | undefined,
    read: (key: string) => unknown,
  ) => (
    <Select
      {...common}
      searchable={data.length > 6}
      selectFirstOptionOnChange
      clearable={!field.required}
      allowDeselect={!field.required}
      limit={200}
      nothingFoundMessage={kind === 'ref' ? 'The definition has nothing that fits' : 'No such choice'}
      data={current === undefined || data.some((each) => each.value === current) ? data : [...data, current]}
      value={current ?? null}
      onChange={(key) => change(key === null ? undefined : read(key))}
    />
  );
  const plain = (each: Scalar) => ({ value: String(each), label: shown(each) });

  // Whatever is typed there, a tag too, the input must stay the same one.
  if (kind === 'any' && !field.templatable) return <YamlInput {...common} value={value} onChange={change} />;
  if (isLambda || (kind === 'lambda' && !isTagged(value))) {
    return (
      <Textarea
        {...common}
        autosize
        minRows={2}
        maxRows={14}
        spellCheck={false}
        classNames={{ input: 'mono' }}
        value={isLambda ? value.text : text}
        onChange={({ currentTarget }) =>
          change(isLambda ? { tag: '!lambda', text: currentTarget.value } : currentTarget.value)
        }
      />
    );
  }
  if (isTagged(value) && kind !== 'any')
    return <TextInput {...common} disabled value={`${value.tag} ${value.text}`} description="Set in the file" />;
  if (kind === 'any' || (typeof value === 'object' && value !== null))
    return <YamlInput {...common} value={value} onChange={change} />;
  if (kind === 'boolean')
    return picked(
      [true, false].map(plain),
      value == null ? undefined : String(text === 'Yes'),
      (key) => key === 'true',
    );
  if (kind === 'choice' && field.loose)
    return <Autocomplete {...common} data={[...new Set(options.map(String))]} value={text} onChange={change} />;
  if (kind === 'choice') {
    const data = [...new Map(options.map((option) => [String(option), plain(option)])).values()];
    return picked(data, value == null ? undefined : String(optionFor(options, value) ?? value), (key) =>
      optionFor(options, key),
    );
  }
  if (kind === 'ref') {
    const data = new Map(idsOfClass(ids, field.class).map(({ id, name }) => [id, { value: id, label: name ?? id }]));
    return picked([...data.values()], value == null ? undefined : text, String);
  }
  if ((kind === 'integer' || kind === 'number') && !field.hex && !field.loose)
    return <NumberInput {...common} value={value} onChange={change} />;
  if (field.secret) return <PasswordInput {...common} {...typed} autoComplete="new-password" />;
  const chooser = kind === 'file' && addFile && (
    <FileButton onChange={(file) => file && attempt(async () => change(await addFile(file)))}>
      {(props) => <IconButton {...props} size="sm" label={`Choose ${label}`} icon={IconFolderOpen} />}
    </FileButton>
  );
  return <TextInput {...common} {...typed} autoComplete="off" {...(chooser && { rightSection: chooser })} />;
}
