import { Anchor, Button, Group, Stack, Switch, Title } from '@mantine/core';
import { useState } from 'react';
import type { Choices, KitPreview, Side } from '@shared/kits/kit';
import { formatCount, plural } from '../../../ui/format';
import { OnlyFor } from '../../../ui/only-for';
import { SideBySide } from './side-by-side';

const CONFLICTS_AT_ONCE = 50;

interface Props {
  preview: KitPreview;
  choices: Choices['choices'];
  onChange(choices: Choices['choices']): void;
}

/** The conflicts, each to be decided, and on request the edits that merge by themselves. */
export function Differences({ preview: { conflicts, edits }, choices, onChange }: Props) {
  const [reveal, setReveal] = useState(false);
  const [showsEdits, showEdits] = useState(false);
  const [shown, setShown] = useState(CONFLICTS_AT_ONCE);
  const chooseAll = (side: Side) => onChange(Object.fromEntries(conflicts.map(({ id }) => [id, side])));
  if (conflicts.length + edits.length === 0) return null;
  return (
    <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
      {conflicts.length > 0 && (
        <Group gap="xs">
          <Title order={3} fz="sm" mr="auto">
            {plural(conflicts.length, 'conflict')}: choose what to keep
          </Title>
          {conflicts.length > 1 && (
            <>
              <Button variant="default" onClick={() => chooseAll('here')}>
                Keep all from here
              </Button>
              <Button variant="default" onClick={() => chooseAll('kit')}>
                Take all from the kit
              </Button>
            </>
          )}
        </Group>
      )}
      {conflicts.slice(0, shown).map((conflict) => (
        <SideBySide
          key={conflict.id}
          difference={conflict}
          reveal={reveal}
          chosen={choices[conflict.id]}
          onChoose={(side) => onChange({ ...choices, [conflict.id]: side })}
        />
      ))}
      {conflicts.length > shown && (
        <Button variant="default" onClick={() => setShown(shown + CONFLICTS_AT_ONCE)}>
          Show more ({formatCount(conflicts.length - shown)} left)
        </Button>
      )}
      <Group justify="space-between">
        {edits.length > 0 && (
          <Anchor
            size="sm"
            ta="left"
            component="button"
            type="button"
            aria-expanded={showsEdits}
            onClick={() => showEdits(!showsEdits)}
          >
            {showsEdits ? 'Hide' : 'Show'} {plural(edits.length, 'value')} that the kit changes without a conflict
          </Anchor>
        )}
        <OnlyFor access="admin">
          <Switch
            size="xs"
            label="Show passwords"
            checked={reveal}
            onChange={(event) => setReveal(event.target.checked)}
          />
        </OnlyFor>
      </Group>
      {showsEdits && edits.map((edit, at) => <SideBySide key={at} difference={edit} reveal={reveal} chosen="kit" />)}
    </Stack>
  );
}
