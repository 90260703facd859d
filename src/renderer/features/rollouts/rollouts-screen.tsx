import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';
import { describeEntity } from '@shared/entities/describe';
import { rolloutEntity, type Rollout } from '@shared/entities/rollout';
import { newRolloutPath, rolloutPath } from '@shared/rollouts/paths';
import { isOpen } from '@shared/rollouts/rollout';
import { DataView } from '../../data-view/data-view';
import type { Column } from '../../data-view/data-view-options';
import { formatDate } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { RolloutBadge, RolloutProgress } from './rollout-status';

const ROLLOUTS = describeEntity(rolloutEntity);

const COLUMNS: Column<Rollout>[] = [
  { field: 'title', label: 'To' },
  { field: 'state', width: 110, render: (rollout) => <RolloutBadge rollout={rollout} /> },
  { field: 'devices', width: 130, sortable: false, render: (rollout) => <RolloutProgress rollout={rollout} /> },
  { field: 'message' },
  { field: 'created', label: 'Started', width: 170, render: ({ created }) => formatDate(created) },
];

export default function RolloutsScreen() {
  const navigate = useNavigate();
  return (
    <DataView<Rollout>
      entity={ROLLOUTS}
      columns={COLUMNS}
      views={['list']}
      transfers={[]}
      hideAdd
      canDelete={(rollout) => !isOpen(rollout)}
      onOpen={({ id }) => navigate(rolloutPath(id))}
      emptyHint="A rollout updates devices in waves, watches each, and puts a wave back if it fails."
      toolbar={
        <OnlyFor access="flashBoards">
          <Button component={Link} to={newRolloutPath()} leftSection={<IconPlus size={14} />}>
            New rollout
          </Button>
        </OnlyFor>
      }
    />
  );
}
