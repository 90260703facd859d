import { Alert, Code, Group, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconGitMerge } from '@tabler/icons-react';
import { labelOf, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { sameValue } from '@shared/values';

export interface Conflict {
  ours: Fields;
  theirs: Fields;
  taken: string[];
  clashes: string[];
}

interface Props {
  conflict: Conflict;
  schema: FieldSchema;
  value: Fields;
  onChange(value: Fields): void;
}

const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)) || '(empty)';

/** Shows what someone else saved meanwhile. Both versions of a clashing field stay on show until the next save. */
export function ConflictPanel({ conflict: { ours, theirs, taken, clashes }, schema, value, onChange }: Props) {
  const label = (name: string) => labelOf(name, schema.properties?.[name]);
  return (
    <Alert color="orange" icon={<IconGitMerge size={18} />} title="Someone else changed this while you were editing">
      <Stack gap="sm">
        <Text size="sm">
          Your changes are not saved yet.
          {taken.length > 0 && ` Their changes to ${taken.map(label).join(', ')} are now in the form.`}
          {clashes.length > 0
            ? ' Choose what to keep where you both made changes, then save again.'
            : ' Check the form and save again.'}
        </Text>
        {clashes.map((name) => {
          const [mine, other] = [ours[name], theirs[name]];
          const field = schema.properties?.[name];
          const both = typeof mine === 'string' && typeof other === 'string' && field?.multiline;
          const options: Fields = { Yours: mine, Theirs: other, ...(both && { Both: `${other}\n${mine}` }) };
          return (
            <Radio.Group
              key={name}
              label={label(name)}
              value={Object.keys(options).find((option) => sameValue(options[option], value[name])) ?? null}
              onChange={(option) => onChange({ ...value, [name]: options[option] })}
            >
              <SimpleGrid cols={2} spacing="xs" my={6}>
                {(['Yours', 'Theirs'] as const).map((side) => (
                  <div key={side}>
                    <Radio value={side} label={side} mb={6} />
                    <Code block mah={200} tabIndex={0} style={{ whiteSpace: 'pre-wrap' }}>
                      {textOf(options[side])}
                    </Code>
                  </div>
                ))}
              </SimpleGrid>
              {both && (
                <Group>
                  <Radio value="Both" label="Both" />
                </Group>
              )}
            </Radio.Group>
          );
        })}
      </Stack>
    </Alert>
  );
}
