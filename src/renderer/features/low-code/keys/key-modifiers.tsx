import { Checkbox, Group } from '@mantine/core';
import type { FieldSchema } from '@shared/entities/description';
import { KEY_FLAGS, type Key } from '@shared/low-code/keys';
import { SchemaForm } from '../../../form/schema-form';

const ONLY_FOR: Partial<Record<(typeof KEY_FLAGS)[number], Key['type'][]>> = {
  id: ['string', 'number', 'date'],
  email: ['string'],
  multiline: ['string'],
};

function defaultField({ type, to, options = [] }: Key): FieldSchema {
  if (type === 'string' || type === 'number') return { type };
  if (type === 'date' || type === 'link') return { type: 'string', format: type, refersTo: to };
  if (type === 'boolean') return { enum: [true, false] };
  return type === 'union' && options.every((option) => typeof option !== 'object')
    ? { enum: options }
    : { hint: 'As JSON' };
}

function modifiersSchema(key: Key): FieldSchema {
  const bound: FieldSchema = { type: 'number', hint: key.type === 'number' ? undefined : 'Of its length' };
  const bounds = ['string', 'number', 'array'].includes(key.type) && { min: bound, max: bound };
  return {
    type: 'object',
    properties: { label: { type: 'string' }, hint: { type: 'string' }, default: defaultField(key), ...bounds },
  };
}

export function KeyModifiers({
  value: key,
  onChange,
  locked,
}: {
  value: Key;
  onChange(key: Key): void;
  locked?: boolean;
}) {
  return (
    <>
      <Group gap="md">
        {KEY_FLAGS.filter((flag) => ONLY_FOR[flag]?.includes(key.type) ?? true).map((flag) => (
          <Checkbox
            key={flag}
            size="xs"
            label={flag}
            disabled={locked}
            checked={key[flag] === true}
            onChange={() => onChange({ ...key, [flag]: !key[flag] })}
          />
        ))}
      </Group>
      <SchemaForm
        schema={modifiersSchema(key)}
        value={key}
        mode={locked ? 'view' : 'edit'}
        onChange={(next) => onChange({ ...key, ...next })}
      />
    </>
  );
}
