import { Button, Group, NumberInput, SegmentedControl, TextInput } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { MOST_SOURCES, tileSchema, type Tile } from '@shared/entities/dashboard';
import { capitalise } from '@shared/text/capitalise';
import { sameValue } from '@shared/values';
import { changeDashboard, conflictCheck } from './change-dashboard';
import { SaveDialog } from './save-dialog';
import { SourceFields } from './source-fields';

const SIZES: Record<Tile['kind'], Pick<Tile, 'width' | 'height'>> = {
  value: { width: 3, height: 3 },
  gauge: { width: 3, height: 3 },
  control: { width: 3, height: 3 },
  chart: { width: 6, height: 5 },
};

/** What the form edits. A tile may be moved and resized meanwhile. */
const contentOf = ({ kind, title, sources, min, max }: Tile) => ({ kind, title, sources, min, max });

interface Props {
  dashboard: string;
  /** Without one, it adds a tile. */
  tile?: Tile;
  device?: string;
  onClose(): void;
}

export function TileDialog({ dashboard, tile, device = '', onClose }: Props) {
  const [id] = useState(tile?.id ?? randomId(''));
  const [opened] = useState(contentOf(tile ?? { id, kind: 'value', sources: [{ device }], ...SIZES.value }));
  const [draft, setDraft] = useState(opened);
  const [check] = useState(() => conflictCheck('This tile', tile && opened));
  const { kind } = draft;
  const sources = kind === 'chart' ? draft.sources : draft.sources.slice(0, 1);
  const change = (changes: Partial<typeof draft>) => setDraft({ ...draft, ...changes });

  const save = () =>
    changeDashboard(dashboard, ({ tiles }) => {
      const stored = tiles.find((each) => each.id === id);
      const ends = kind !== 'gauge' && { min: undefined, max: undefined };
      const size = stored?.kind === kind ? stored : SIZES[kind];
      const { data, error } = tileSchema.safeParse({ ...size, ...draft, ...ends, id, sources });
      if (!data) throw new Error(error.issues[0]!.message);
      check(stored && contentOf(stored));
      return { tiles: stored ? tiles.map((each) => (each === stored ? data : each)) : [...tiles, data] };
    });

  return (
    <SaveDialog
      title={tile ? 'Edit tile' : 'Add tile'}
      size={560}
      dirty={!sameValue(draft, opened)}
      onClose={onClose}
      onSave={save}
    >
      <SegmentedControl<Tile['kind']>
        aria-label="Kind"
        data={(Object.keys(SIZES) as Tile['kind'][]).map((value) => ({ value, label: capitalise(value) }))}
        value={kind}
        onChange={(chosen) => change({ kind: chosen, min: draft.min ?? 0, max: draft.max ?? 100 })}
      />
      {sources.map((source, at) => (
        <SourceFields
          key={at}
          {...{ kind, source }}
          number={sources.length > 1 ? at + 1 : undefined}
          onChange={(next) => change({ sources: sources.with(at, next) })}
          onRemove={() => change({ sources: sources.toSpliced(at, 1) })}
        />
      ))}
      {kind === 'chart' && sources.length < MOST_SOURCES && (
        <Button
          variant="default"
          mr="auto"
          leftSection={<IconPlus size={14} />}
          // Most often it is the same reading of another device.
          onClick={() => change({ sources: [...sources, { ...sources.at(-1), device: '' }] })}
        >
          Add a line
        </Button>
      )}
      {kind === 'gauge' && (
        <Group grow>
          {(['min', 'max'] as const).map((end) => (
            <NumberInput
              key={end}
              label={end === 'min' ? 'Minimum' : 'Maximum'}
              required
              hideControls
              value={draft[end]}
              onValueChange={({ floatValue }) => floatValue !== draft[end] && change({ [end]: floatValue })}
            />
          ))}
        </Group>
      )}
      <TextInput
        label="Title"
        placeholder="By default, the name of what it shows"
        maxLength={100}
        value={draft.title ?? ''}
        onChange={({ target }) => change({ title: target.value || undefined })}
      />
    </SaveDialog>
  );
}
