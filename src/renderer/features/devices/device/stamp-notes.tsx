import { Alert, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import type { DeviceView } from '@shared/devices/device-state';
import { topicOf } from '@shared/links/mqtt-topics';
import { FALLBACK_ENDPOINT } from '@shared/firmware/stamp/stamp';
import { useTopic } from '../../../api/live-bus';
import { refresh, useApi } from '../../../api/queries';

/** Whether the device is on its old network, and why it cannot share its definition's image. */
export function StampNotes({ name, state: { fallback, problem } }: { name: string; state: DeviceView }) {
  const { data: image } = useApi('GET devices/:id/image', { params: { id: problem ? undefined : name } });
  useTopic(
    topicOf(name, FALLBACK_ENDPOINT),
    (messages) => messages.length > 0 && void refresh(`devices/${name}/state`),
  );
  const old = [fallback.wifi && 'Wi-Fi', fallback.broker && 'broker'].filter(Boolean).join(' and ');
  return (
    <>
      {old && (
        <Alert color="orange" py="xs" icon={<IconAlertTriangle size={18} />}>
          It is on its old {old}, since the new did not answer. It tries the new again when it loses the old, or
          restarts.
        </Alert>
      )}
      {image?.ownBuild && (
        <Text size="sm" c="dimmed">
          {name} needs a build of its own. {image.ownBuild}
        </Text>
      )}
    </>
  );
}
