import { ActionIcon } from '@mantine/core';
import { IconBraces, IconLayoutGrid, IconList } from '@tabler/icons-react';
import { IconButton } from '../ui/icon-button';
import type { ViewKind } from './data-view-options';

const VIEWS = {
  list: ['List view', IconList],
  grid: ['Grid view', IconLayoutGrid],
  raw: ['Raw view', IconBraces],
} as const;

interface Props {
  views: ViewKind[];
  usable: ViewKind[];
  current: ViewKind;
  onChange(view: ViewKind): void;
}

export function ViewSelector({ views, usable, current, onChange }: Props) {
  if (views.length < 2) return null;
  return (
    <ActionIcon.Group>
      {views.map((view) => (
        <IconButton
          key={view}
          label={VIEWS[view][0]}
          icon={VIEWS[view][1]}
          size={30}
          aria-pressed={view === current}
          disabled={!usable.includes(view)}
          {...(view === current && { variant: 'light', color: 'indigo' })}
          onClick={() => onChange(view)}
        />
      ))}
    </ActionIcon.Group>
  );
}
