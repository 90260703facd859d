import { Button, Group, Title } from '@mantine/core';
import {
  IconArrowLeft,
  IconArrowsMaximize,
  IconArrowsMinimize,
  IconLayoutDashboard,
  IconPlus,
  IconSettings,
  IconTrash,
} from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { AppError } from '@shared/api/errors';
import { DASHBOARDS_PATH } from '@shared/dashboards/paths';
import type { Dashboard, Tile } from '@shared/entities/dashboard';
import { api } from '../../api/client';
import { notificationsOf, POLL_MS, useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { ActionMenu } from '../../data-view/action-menu';
import { confirmDelete } from '../../ui/confirm';
import { EmptyState } from '../../ui/empty-state';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { useUrlParams } from '../../ui/url-params';
import { TimeWindowBar, useTimeWindow } from '../telemetry';
import classes from './dashboards.module.css';
import { SettingsDialog } from './settings-dialog';
import { TileDialog } from './tile-dialog';
import { TileGrid } from './tile-grid';
import { useFullScreen } from './use-full-screen';

export default function DashboardScreen() {
  const { id = '' } = useParams();
  const navigate = useNavigate();
  const [params, changeParams] = useUrlParams();
  const isAdmin = useCan('admin');
  const found = useApi('GET dashboards/:id', {
    params: { id },
    live: notificationsOf('dashboards'),
    refetchInterval: isAdmin ? undefined : POLL_MS,
  });
  // It stays through other failures, but not once it is deleted or closed to this user.
  const isGone = found.error instanceof AppError && [403, 404].includes(found.error.status);
  const query = isGone ? ({ ...found, data: undefined } as typeof found) : found;
  const dashboard = query.data;
  const time = useTimeWindow(dashboard?.range ?? '24h');
  const [isFull, setFull] = useFullScreen();
  const [isArranging, setArranging] = useState(false);
  const [editing, setEditing] = useState<Tile | 'new' | 'settings'>();
  const adding = isAdmin ? params.get('add') : null;

  function closeDialog() {
    setEditing(undefined);
    if (adding) changeParams({ add: undefined }, { replace: true });
  }

  async function remove({ name }: Dashboard) {
    if (!(await confirmDelete(`The dashboard "${name}" goes to the trash.`))) return;
    await api('POST dashboards/:id/delete', { params: { id } });
    await navigate(DASHBOARDS_PATH);
  }

  const menu = [
    { label: 'Name, groups and range', icon: IconSettings, run: () => setEditing('settings') },
    { label: 'Delete', icon: IconTrash, run: remove },
  ];
  const actions = dashboard && (
    <>
      {isAdmin && dashboard.tiles.length > 0 && (
        <Button variant={isArranging ? 'light' : 'default'} onClick={() => setArranging(!isArranging)}>
          {isArranging ? 'Done' : 'Edit'}
        </Button>
      )}
      {isAdmin && (
        <Button leftSection={<IconPlus size={14} />} onClick={() => setEditing('new')}>
          Add tile
        </Button>
      )}
      <IconButton label="Full screen" icon={IconArrowsMaximize} onClick={() => setFull(true)} />
      {isAdmin && <ActionMenu label={`Actions for ${dashboard.name}`} target={dashboard} actions={menu} />}
    </>
  );
  return (
    <Screen
      title={dashboard?.name ?? 'Dashboard'}
      lead={<IconButton label="All dashboards" icon={IconArrowLeft} onClick={() => navigate(DASHBOARDS_PATH)} />}
      actions={!isFull && actions}
    >
      <div className={classes.board} data-full={isFull || undefined}>
        <Group justify="space-between" align="flex-end" gap="xs">
          {isFull && (
            <Title order={2} fz="xl" mr="auto">
              {dashboard?.name}
            </Title>
          )}
          {dashboard?.tiles.some(({ kind }) => kind === 'chart') && <TimeWindowBar time={time} bare={isFull} />}
          {isFull && <IconButton label="Leave full screen" icon={IconArrowsMinimize} onClick={() => setFull(false)} />}
        </Group>
        <Remote query={query}>
          {(shown) =>
            shown.tiles.length > 0 ? (
              <TileGrid
                dashboard={shown}
                time={time}
                isArranging={isAdmin && isArranging && !isFull}
                onEdit={setEditing}
              />
            ) : (
              <EmptyState
                icon={IconLayoutDashboard}
                title="No tiles yet"
                hint={
                  isAdmin ? 'Choose Add tile for a value, a gauge, a control or a chart.' : 'An admin can add some.'
                }
              />
            )
          }
        </Remote>
      </div>
      {dashboard && editing === 'settings' && <SettingsDialog dashboard={dashboard} onClose={closeDialog} />}
      {dashboard && editing !== 'settings' && (editing || adding) && (
        <TileDialog
          dashboard={id}
          tile={typeof editing === 'object' ? editing : undefined}
          device={adding ?? undefined}
          onClose={closeDialog}
        />
      )}
    </Screen>
  );
}
