import { Button, Group, Loader, Stack, Text } from '@mantine/core';
import { NO_WIFI } from '@shared/flasher/improv/status';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import { Problem } from '../../../ui/problem';
import { BoardCard } from './board-card';
import { Joined } from './joined';
import { useImprov } from './use-improv';
import { WifiForm } from './wifi-form';

export function WifiSteps({ port, onRetry }: { port: string; onRetry(): void }) {
  const status = useImprov(port);
  const { step, board, failure } = status;
  const isSimulated = port.startsWith(SIMULATED_PREFIX);

  if (step === 'ended') {
    return (
      <Stack gap="sm">
        {failure && <Problem {...failure} />}
        {isSimulated && failure?.code === 'not_supported' && (
          <Text size="xs" c="dimmed">
            A simulated board speaks Improv once it has been flashed. Batch flashing can also plug in one that does.
          </Text>
        )}
        <Button ml="auto" autoFocus onClick={onRetry}>
          Try again
        </Button>
      </Stack>
    );
  }
  if (!board) {
    return (
      <Group role="status" gap="sm" py="md" wrap="nowrap">
        <Loader size="xs" />
        <Text size="sm">
          {step === 'starting' ? 'The board has restarted. Waiting for its firmware' : `Asking the board on ${port}`}
        </Text>
      </Group>
    );
  }
  return (
    <Stack gap="sm">
      <BoardCard board={board} port={port} isSimulated={isSimulated} />
      {board.wifi === 'unavailable' ? (
        <Problem color="orange" message={NO_WIFI} />
      ) : step === 'joined' ? (
        <Joined board={board} ssid={status.ssid!} isSimulated={isSimulated} />
      ) : (
        <WifiForm port={port} status={status} isSimulated={isSimulated} />
      )}
    </Stack>
  );
}
