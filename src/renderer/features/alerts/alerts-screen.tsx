import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Silence } from '@shared/alerts/alert-api';
import { api } from '../../api/client';
import { notificationsOf, refresh, useApi } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { formatDate } from '../../ui/format';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { attempt } from '../../ui/toasts';
import { FilterBar, useUrlFilter } from '../device-filter';
import { AlertList } from './alert-list';
import classes from './alerts.module.css';
import SilenceDialog from './silence-dialog';

const live = notificationsOf('alerts');

const scopeText = ({ rule, device, site }: Silence) =>
  [rule ?? 'All alerts', device && `of ${device}`, site && `at ${site}`].filter(Boolean).join(' ');

const end = ({ id }: Silence) =>
  attempt(() => api('POST fleet/silences/:id/delete', { params: { id } }).then(() => refresh('fleet')));

export default function AlertsScreen() {
  const [filter, setFilter] = useUrlFilter();
  const fleet = useApi('GET fleet', { query: filter, live, keepPrevious: true });
  const silences = useApi('GET fleet/silences', { live });
  const [isAdding, setIsAdding] = useState(false);
  const maySilence = useCan('controlDevices');
  const add = maySilence && (
    <Anchor component="button" size="xs" onClick={() => setIsAdding(true)}>
      Add a silence
    </Anchor>
  );
  return (
    <Screen title="Alerts" count={fleet.data?.alerts.length}>
      <Stack>
        <FilterBar filter={filter} onChange={setFilter} />
        <Remote query={fleet}>{({ alerts }) => <AlertList alerts={alerts} filter={filter} />}</Remote>
        <SectionCard flush title="Silences" aside={add}>
          <Remote query={silences}>
            {(all) =>
              all.length === 0 ? (
                <Text size="sm" c="dimmed" p="sm">
                  None. Silence a site before you work on it, so that nobody is called.
                </Text>
              ) : (
                all.map((silence) => (
                  <Group key={silence.id} gap="xs" mih={40} className={classes.row}>
                    <Text inherit flex="1 1 200px">
                      {scopeText(silence)}
                    </Text>
                    <Text size="xs" c="dimmed">
                      Until {formatDate(silence.until)}, by {silence.user}
                    </Text>
                    {maySilence && (
                      <Button variant="subtle" size="compact-sm" onClick={() => end(silence)}>
                        End
                      </Button>
                    )}
                  </Group>
                ))
              )
            }
          </Remote>
        </SectionCard>
        {isAdding && <SilenceDialog onClose={() => setIsAdding(false)} />}
      </Stack>
    </Screen>
  );
}
