import { Anchor, Group, Stack, Text } from '@mantine/core';
import { describeIdentity, type ImprovBoard, webAddressIn } from '@shared/flasher/improv/status';
import { SimulatedBadge } from '../../../ui/simulated-badge';

export function BoardCard({ board, port, isSimulated }: { board: ImprovBoard; port: string; isSimulated: boolean }) {
  return (
    <Stack gap={2} p="xs" bd="var(--hairline)" bdrs="sm" style={{ overflowWrap: 'anywhere' }}>
      <Group gap="xs">
        <Text fw={600}>{board.name || 'A board with no name'}</Text>
        {isSimulated && <SimulatedBadge />}
      </Group>
      <Text size="sm">{describeIdentity({ ...board, name: '' })}</Text>
      <Text size="xs" c="dimmed">
        On {port}. {board.wifi === 'set' && 'It has Wi-Fi settings.'}
      </Text>
      {board.urls.map((text) => {
        const url = webAddressIn(text);
        return (
          <Text key={text} size="sm" className="mono">
            {url ? (
              <Anchor inherit href={url.href} target="_blank" rel="noreferrer">
                {text}
              </Anchor>
            ) : (
              text
            )}
          </Text>
        );
      })}
    </Stack>
  );
}
