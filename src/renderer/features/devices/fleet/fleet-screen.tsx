import { Button, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconBell, IconDevices, IconSearchOff } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { devicesPath, filterSearch } from '@shared/devices/device-filter';
import { PRESENCES } from '@shared/devices/device-state';
import { notificationsOf, useApi } from '../../../api/queries';
import { useAssistantContext } from '../../../ui/assistant-context';
import { dataEntry } from '../../../ui/assistant-entries';
import { EmptyState } from '../../../ui/empty-state';
import { formatCount } from '../../../ui/format';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { AlertList } from '../../alerts';
import { BrokerWarnings } from '../../broker';
import { FilterBar, useUrlFilter } from '../../device-filter';
import { FindButton } from '../../finding';
import classes from '../devices.module.css';
import { FirmwareCard } from './firmware-card';
import { FleetMap } from './fleet-map';
import { PRESENCE_LOOK } from '../presence-look';

export default function FleetScreen() {
  const [filter, setFilter] = useUrlFilter();
  const fleet = useApi('GET fleet', { query: filter, live: notificationsOf('devices'), keepPrevious: true });
  useAssistantContext(dataEntry('fleet', 'Fleet', fleet.data));
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  const askForNotifications = permission === 'default' && (
    <Button
      variant="default"
      leftSection={<IconBell size={14} />}
      onClick={() => Notification.requestPermission().then(setPermission)}
    >
      Turn on desktop notifications
    </Button>
  );
  return (
    <Screen
      title="Fleet overview"
      count={fleet.data?.total}
      actions={
        <>
          {askForNotifications}
          <FindButton />
        </>
      }
    >
      <FilterBar filter={filter} onChange={setFilter} mb="md" />
      <Remote query={fleet}>
        {(overview) => {
          if (overview.total === 0 && filterSearch(filter)) {
            return (
              <EmptyState icon={IconSearchOff} title="No devices match">
                <Button variant="default" onClick={() => setFilter({})}>
                  Clear the filters
                </Button>
              </EmptyState>
            );
          }
          if (overview.total === 0) {
            return (
              <EmptyState
                icon={IconDevices}
                title="No devices yet"
                hint="Add a device, then upload its firmware or simulate it."
              >
                <Button component={Link} to="/admin/devices">
                  Go to Devices
                </Button>
              </EmptyState>
            );
          }
          const tiles = [
            ...PRESENCES.map((presence) => ({
              ...PRESENCE_LOOK[presence],
              count: overview.presence[presence],
              search: `presence:${presence}`,
            })),
            { label: 'Outdated firmware', color: 'yellow', count: overview.outdated, search: 'firmware:outdated' },
            { label: 'Simulated', color: 'grape', count: overview.simulated, search: 'simulated:true' },
          ];
          return (
            <Stack>
              <BrokerWarnings />
              <SimpleGrid cols={{ base: 2, xs: 3, md: 6 }} spacing="sm">
                {tiles.map(({ label, color, count, search }) => (
                  <Paper
                    key={label}
                    withBorder
                    p="sm"
                    className={classes.tile}
                    component={Link}
                    to={devicesPath(filter, search)}
                  >
                    <Text size="xs" c="dimmed">
                      <span className={classes.dot} style={{ background: `var(--mantine-color-${color}-5)` }} /> {label}
                    </Text>
                    <Text fz={24} fw={600} lh={1.3}>
                      {formatCount(count)}
                    </Text>
                  </Paper>
                ))}
              </SimpleGrid>
              <AlertList alerts={overview.alerts} filter={filter} inOverview />
              <FirmwareCard filter={filter} />
              <FleetMap devices={overview.devices} />
            </Stack>
          );
        }}
      </Remote>
    </Screen>
  );
}
