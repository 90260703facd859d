import { Alert, Button, Group, Text } from '@mantine/core';
import { Link } from 'react-router';
import { hostOf, type ImprovBoard } from '@shared/flasher/improv/status';
import { OnlyFor } from '../../../ui/only-for';
import { closeDialogs, closeWifi } from '../../firmware';

export function Joined({ board, ssid, isSimulated }: { board: ImprovBoard; ssid: string; isSimulated: boolean }) {
  const host = hostOf(board);
  return (
    <>
      <Alert color="teal" py="xs" px="sm" style={{ overflowWrap: 'anywhere' }}>
        The board has joined {ssid}.{' '}
        {board.urls.length === 0 && `It gives no address${host ? `, but should answer to ${host}` : ''}.`}
      </Alert>
      {isSimulated && (
        <Text size="xs" c="dimmed">
          A simulated board only pretends to: its address leads nowhere, and it cannot be adopted.
        </Text>
      )}
      <Group gap="xs" justify="flex-end">
        {!isSimulated && (
          <OnlyFor access="admin">
            <Button
              variant="default"
              component={Link}
              to={`/admin/devices?${new URLSearchParams({ adopt: host })}`}
              onClick={() => {
                closeWifi();
                closeDialogs();
              }}
            >
              Adopt it
            </Button>
          </OnlyFor>
        )}
        <Button autoFocus onClick={closeWifi}>
          Done
        </Button>
      </Group>
    </>
  );
}
