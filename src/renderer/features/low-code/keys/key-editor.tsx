import { Button, Group, NativeSelect, Paper, Stack, TagsInput, Text } from '@mantine/core';
import { IconAdjustments, IconTrash } from '@tabler/icons-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import { KEY_FLAGS, KEY_TYPES, type Key, type Keys, type Literal } from '@shared/low-code/keys';
import { useApi } from '../../../api/queries';
import { IconButton } from '../../../ui/icon-button';
import { KeyModifiers } from './key-modifiers';

interface Props {
  name: string;
  value: Key;
  onChange(key: Key): void;
  locked?: boolean;
  tools?: ReactNode;
  /** An object's keys are a list again, which comes as a prop and not by an import cycle. */
  List: ComponentType<{ keys: Keys; onChange(keys: Keys): void; locked?: boolean }>;
  children?: ReactNode;
}

/** What means the same for every type survives a change of type. */
const retyped = ({ label, hint, optional, search, secret, static: isStatic }: Key, type: Key['type']): Key => ({
  type,
  label,
  hint,
  optional,
  search,
  secret: secret && type !== 'link',
  static: isStatic,
  ...(type === 'link' && { to: 'devices' }),
  ...((type === 'array' || type === 'record') && { of: { type: 'string' } }),
});

function summaryOf(key: Key): string {
  const bounds = (['min', 'max', 'default'] as const).flatMap((name) =>
    key[name] === undefined ? [] : `${name} ${JSON.stringify(key[name])}`,
  );
  return [...KEY_FLAGS.filter((flag) => key[flag]), ...bounds].join(', ');
}

export function KeyEditor({ name, value: key, onChange, locked, tools, List, children }: Props) {
  const [open, setOpen] = useState(false);
  const { type, of, keys = {}, options = [] } = key;
  const lists = useApi('GET links', { enabled: type === 'link' }).data ?? [];
  const literals = options.filter((option) => typeof option !== 'object');
  const shapes = options.filter((option) => typeof option === 'object');
  function setLiterals(texts: string[]) {
    // Numbers are numbers only if every option is one, and reads the same as one: 1.0 and 007 are text.
    const allNumbers = texts.every((text) => Number.isFinite(Number(text)) && String(Number(text)) === text);
    const literalOf = (text: string): Literal =>
      literals.find((each) => String(each) === text) ?? (allNumbers ? Number(text) : text);
    onChange({ ...key, options: [...texts.map(literalOf), ...shapes] });
  }
  const setShapes = (next: Key[]) => onChange({ ...key, options: [...literals, ...next] });
  const nested = { locked, List };

  return (
    <Paper withBorder p={6} pl="sm" role="group" aria-label={name}>
      <Stack gap={8}>
        <Group gap="xs">
          <Text size="sm" ff="monospace" w={130} truncate title={name}>
            {name}
          </Text>
          <NativeSelect
            size="xs"
            aria-label={`Type of ${name}`}
            data={KEY_TYPES}
            value={type}
            disabled={locked}
            onChange={(event) => onChange(retyped(key, event.currentTarget.value as Key['type']))}
          />
          {type === 'link' && (
            <NativeSelect
              size="xs"
              aria-label={`List that ${name} links to`}
              data={[...new Set([key.to ?? '', ...lists])].sort((a, b) => a.localeCompare(b))}
              value={key.to}
              disabled={locked}
              onChange={(event) => onChange({ ...key, to: event.currentTarget.value })}
            />
          )}
          <Text size="xs" c="dimmed" flex={1} truncate>
            {summaryOf(key)}
          </Text>
          <IconButton
            label={`Modifiers of ${name}`}
            icon={IconAdjustments}
            aria-expanded={open}
            variant={open ? 'light' : 'subtle'}
            onClick={() => setOpen(!open)}
          />
          {tools}
        </Group>
        {children}
        {open && <KeyModifiers value={key} onChange={onChange} locked={locked} />}
        {type === 'object' && (
          <List keys={keys} locked={locked} onChange={(next) => onChange({ ...key, keys: next })} />
        )}
        {of && (
          <KeyEditor
            {...nested}
            name={`each of ${name}`}
            value={of}
            onChange={(next) => onChange({ ...key, of: next })}
          />
        )}
        {type === 'union' && (
          <Group gap="xs">
            <TagsInput
              flex={1}
              size="xs"
              aria-label={`Options of ${name}`}
              placeholder="Type an option, then Enter"
              readOnly={locked}
              isDuplicate={(text, others) => others.includes(text)}
              value={literals.map(String)}
              onChange={setLiterals}
            />
            {!locked && (
              <Button variant="subtle" size="compact-xs" onClick={() => setShapes([...shapes, { type: 'string' }])}>
                Allow a type
              </Button>
            )}
          </Group>
        )}
        {shapes.map((shape, at) => (
          <KeyEditor
            {...nested}
            key={at}
            name={`option ${at + 1}`}
            value={shape}
            onChange={(next) => setShapes(shapes.with(at, next))}
            tools={
              !locked && (
                <IconButton
                  label={`Remove option ${at + 1}`}
                  icon={IconTrash}
                  onClick={() => setShapes(shapes.toSpliced(at, 1))}
                />
              )
            }
          />
        ))}
      </Stack>
    </Paper>
  );
}
