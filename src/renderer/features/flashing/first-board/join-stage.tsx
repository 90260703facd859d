import { Anchor, Button, Group, List, Loader, Text } from '@mantine/core';
import { Link, Navigate } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import type { PortJob } from '@shared/flasher/station-contract';
import { useApi } from '../../../api/queries';
import { Problem } from '../../../ui/problem';
import { Stage } from '../upload/stage';

interface Props {
  job: PortJob;
  ssid: string;
  onChangeWifi(): void;
}

/** Waits for the flashed board, and then shows its controls. */
export function JoinStage({ job: { port, device, message, result }, ssid, onChangeWifi }: Props) {
  const { data } = useApi('GET devices/:id/state', {
    params: { id: device },
    live: `notifications/devices/+/${device}`,
    refetchInterval: 2000,
  });
  if (data?.presence === 'online') return <Navigate to={devicePath(device!)} />;
  const link = (to: string, text: string) => (
    <Anchor component={Link} inherit underline="always" to={to}>
      {text}
    </Anchor>
  );
  const buttons = (
    <>
      <Button variant="default" onClick={onChangeWifi}>
        Change the Wi-Fi
      </Button>
      <Button variant="default" component={Link} to={devicePath(device!)}>
        Open the device
      </Button>
    </>
  );
  return (
    <Stage unnumbered step={4} title="Device configured successfully" buttons={buttons}>
      <Text size="sm">{message}</Text>
      {result?.warnings.map((warning) => (
        <Problem key={warning} color="orange" message={warning} />
      ))}
      <Group gap="xs" wrap="nowrap">
        <Loader size={14} flex="none" />
        <Text size="sm">
          Waiting for {device} to join {ssid} and sign in.
        </Text>
      </Group>
      <Text size="sm" c="dimmed">
        If that takes more than half a minute:
      </Text>
      <List size="sm" c="dimmed">
        <List.Item>
          {link(`/admin/monitor?${new URLSearchParams({ port })}`, 'Its log')} tells whether it got on the Wi-Fi.
        </List.Item>
        <List.Item>
          {link('/admin/broker', 'The Broker page')} has the address that it looks for. This computer's firewall must
          let it in.
        </List.Item>
      </List>
    </Stage>
  );
}
