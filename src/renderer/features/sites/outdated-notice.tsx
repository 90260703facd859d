import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconCloudUpload } from '@tabler/icons-react';
import type { SiteDevice } from '@shared/sites/site-status';
import { someNames } from '@shared/text/name-lists';
import { useCan } from '../../api/use-can';
import { plural } from '../../ui/format';
import { openOta } from '../firmware';

const namesOf = (devices: SiteDevice[]) => devices.map(({ name }) => name);

/** The devices that lack the site's present network, or any other change, and the way to send it. */
export function OutdatedNotice({ devices }: { devices: SiteDevice[] }) {
  const mayFlash = useCan('flashBoards');
  const outdated = devices.filter(({ firmware }) => firmware === 'outdated');
  if (outdated.length === 0) return null;
  const byAir = namesOf(outdated.filter(({ otaEnabled }) => otaEnabled));
  const byCable = namesOf(outdated.filter(({ otaEnabled }) => !otaEnabled));
  return (
    <Alert color="orange" py="xs" title={`${plural(outdated.length, 'device is', 'devices are')} outdated`}>
      <Group justify="space-between" gap="xs">
        <Stack gap={2} flex="1 1 280px">
          {byAir.length > 0 && (
            <Text size="sm">
              Update {someNames(byAir)}. After a change of Wi-Fi, do so while the old network is still on. Each board
              keeps that as a fallback.
            </Text>
          )}
          {byCable.length > 0 && (
            <Text size="sm">Without updates over the air, these need a cable: {someNames(byCable)}.</Text>
          )}
        </Stack>
        {mayFlash && byAir.length > 0 && (
          <Button leftSection={<IconCloudUpload size={14} />} onClick={() => openOta(byAir)}>
            Send the update
          </Button>
        )}
      </Group>
    </Alert>
  );
}
