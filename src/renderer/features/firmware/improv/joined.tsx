import { Alert, Button, Text } from '@mantine/core';
import { hostOf, type ImprovBoard } from '@shared/flasher/improv/status';
import { closeWifi } from '../open-dialogs';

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
      <Button ml="auto" autoFocus onClick={closeWifi}>
        Done
      </Button>
    </>
  );
}
