import { Badge, Button, Group, Progress, Stack, Text } from '@mantine/core';
import { PINNED_ESPHOME } from '@shared/esphome/esphome-status';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { Remote } from '../../ui/remote';
import { attempt } from '../../ui/toasts';
import { LogView } from '../../ui/logs/log-view';
import { useJobChanges } from '../jobs';
import { Problem } from '../../ui/problem';

const post = (key: 'POST esphome/install' | 'POST esphome/install/cancel') =>
  attempt(() => api(key).then(() => refresh('esphome')));

export default function EsphomePanel() {
  // Saved settings are an event. Asking without cause would have a Device Builder lock out a mistyped password.
  const query = useApi('GET esphome', { live: 'notifications/events/create/#' });
  const isInstalling = query.data?.installation?.state === 'running';
  useJobChanges('install', (jobs) => (jobs.length > 0 || isInstalling) && void refresh('esphome'));

  return (
    <Remote query={query}>
      {({ available, version, location, problem, backEnd, installation }) => (
        <Stack gap="xs">
          <Group gap="xs">
            <Badge color={available ? 'teal' : 'orange'}>{available ? `ESPHome ${version}` : 'Not ready'}</Badge>
            <Text size="sm" className={available ? 'mono' : undefined} style={{ overflowWrap: 'anywhere' }}>
              {location ?? problem}
            </Text>
          </Group>
          <Text size="sm" c="dimmed">
            The first build for each chip family downloads its toolchain, so it needs the internet. So does each build
            that uses a library, as an ESP8266 with MQTT does.
          </Text>
          {installation && isInstalling && (
            <>
              <Text size="sm">{installation.message}</Text>
              <Progress aria-label="Installing ESPHome" size="sm" value={installation.percent} animated />
            </>
          )}
          {installation?.state === 'failed' && <Problem message={installation.message} />}
          {installation && installation.state !== 'done' && installation.log.length > 0 && (
            <LogView label="Installation log" lines={installation.log} height={160} />
          )}
          <Group gap="xs">
            {isInstalling && (
              <Button variant="default" onClick={() => post('POST esphome/install/cancel')}>
                Cancel
              </Button>
            )}
            {!isInstalling && !available && (
              <Button variant="default" loading={query.isFetching} onClick={() => refresh('esphome')}>
                Check again
              </Button>
            )}
            {!isInstalling && (backEnd === 'remote' || version !== PINNED_ESPHOME) && (
              <Button variant={available ? 'default' : 'filled'} onClick={() => post('POST esphome/install')}>
                Install ESPHome {PINNED_ESPHOME} on this computer
              </Button>
            )}
          </Group>
        </Stack>
      )}
    </Remote>
  );
}
