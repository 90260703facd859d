import { Button, Group, Text } from '@mantine/core';
import { IconArrowUp, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { keysSchema, type Keys } from '@shared/low-code/keys';
import { firstFaultOf } from '@shared/api/validation';
import { askName } from '../../../ui/ask-name';
import { IconButton } from '../../../ui/icon-button';
import { KeyEditor } from './key-editor';

export interface KeyListProps {
  keys: Keys;
  onChange(keys: Keys): void;
  locked?: boolean;
  errorOf?(name: string): string;
}

export function KeyList({ keys, onChange, locked, errorOf }: KeyListProps) {
  const entries = Object.entries(keys);
  const change = (next: typeof entries) => onChange(Object.fromEntries(next));
  const askKeyName = (initial?: string) =>
    askName({
      title: initial ? 'Rename field' : 'Add field',
      label: 'Key name',
      hint: initial && 'What is stored already stays under the old name.',
      initial,
      confirm: initial ? 'Rename' : 'Add',
      accept(name) {
        if (name !== initial && Object.hasOwn(keys, name)) throw new Error('This name is already used');
        const refusal = firstFaultOf(keysSchema, { [name]: { type: 'string' } });
        if (refusal) throw new Error(refusal);
      },
    });
  async function add() {
    const name = await askKeyName();
    if (name) change([...entries, [name, { type: 'string' }]]);
  }

  return (
    <>
      {entries.map(([name, key], at) => {
        const rename = async () => change(entries.with(at, [(await askKeyName(name)) ?? name, key]));
        const moveUp = () => change(entries.with(at, entries[at - 1]!).with(at - 1, [name, key]));
        const tools = !locked && (
          <Group gap={0} wrap="nowrap">
            <IconButton label={`Move ${name} up`} icon={IconArrowUp} disabled={at === 0} bg="none" onClick={moveUp} />
            <IconButton label={`Rename ${name}`} icon={IconPencil} onClick={rename} />
            <IconButton label={`Remove ${name}`} icon={IconTrash} onClick={() => change(entries.toSpliced(at, 1))} />
          </Group>
        );
        return (
          <KeyEditor
            key={name}
            name={name}
            value={key}
            onChange={(next) => change(entries.with(at, [name, next]))}
            locked={locked}
            tools={tools}
            List={KeyList}
          >
            {errorOf?.(name) && (
              <Text size="xs" c="var(--mantine-color-error)">
                {errorOf(name)}
              </Text>
            )}
          </KeyEditor>
        );
      })}
      {!locked && (
        <Group>
          <Button variant="subtle" size="compact-xs" leftSection={<IconPlus size={14} />} onClick={add}>
            Add field
          </Button>
        </Group>
      )}
    </>
  );
}
