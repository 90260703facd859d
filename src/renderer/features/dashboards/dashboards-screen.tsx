import { Alert, Button, Paper, Text } from '@mantine/core';
import { IconLayoutDashboard, IconPlus } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';
import { addingQuery, dashboardPath } from '@shared/dashboards/paths';
import { api } from '../../api/client';
import { notificationsOf, POLL_MS, useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { askName } from '../../ui/ask-name';
import { EmptyState } from '../../ui/empty-state';
import { plural } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { useUrlParams } from '../../ui/url-params';
import classes from './dashboards.module.css';

export default function DashboardsScreen() {
  const navigate = useNavigate();
  const isAdmin = useCan('admin');
  const [params] = useUrlParams();
  const adding = isAdmin ? params.get('add') : null;
  const list = useApi('GET dashboards', {
    query: { all: true, orderBy: 'name', orderDirection: 'asc' },
    live: notificationsOf('dashboards'),
    refetchInterval: isAdmin ? undefined : POLL_MS,
  });

  async function create() {
    let id: string | undefined;
    const accept = async (name: string) => ({ id } = await api('POST dashboards', { body: { name } }));
    await askName({ title: 'New dashboard', label: 'Name', confirm: 'Create', accept });
    if (id) await navigate(dashboardPath(id) + addingQuery(adding));
  }

  const newButton = isAdmin && (
    <Button leftSection={<IconPlus size={14} />} onClick={create}>
      New dashboard
    </Button>
  );
  return (
    <Screen title="Dashboards" count={list.data?.total} actions={newButton}>
      {adding && (
        <Alert py="xs" mb="md">
          Choose the dashboard to add {adding} to, or make a new one.
        </Alert>
      )}
      <Remote query={list}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState
              icon={IconLayoutDashboard}
              title="No dashboards yet"
              hint={
                isAdmin
                  ? 'Choose New dashboard to put values, gauges, controls and charts of several devices on one screen.'
                  : 'An admin can open one to your group.'
              }
            />
          ) : (
            <div className={classes.list}>
              {items.map(({ id, name, tiles, groups }) => (
                <Paper
                  key={id}
                  component={Link}
                  to={dashboardPath(id) + addingQuery(adding)}
                  withBorder
                  p="md"
                  className={classes.entry}
                >
                  <Text fw={600}>{name}</Text>
                  <Text size="sm" c="dimmed">
                    {plural(tiles.length, 'tile')}, open to {['admins', ...groups].join(', ')}
                  </Text>
                </Paper>
              ))}
            </div>
          )
        }
      </Remote>
    </Screen>
  );
}
