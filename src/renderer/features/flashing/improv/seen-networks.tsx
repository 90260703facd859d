import { Group, Loader, Radio, Stack, Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { describeNetwork, type ImprovStatus } from '@shared/flasher/improv/status';
import { visibleText } from '@shared/text/visible-text';
import { IconButton } from '../../../ui/icon-button';
import { attempt } from '../../../ui/toasts';
import { tellStation } from '../station/station-client';

interface Props {
  port: string;
  status: ImprovStatus;
  chosen?: string;
  onChoose(ssid: string): void;
}

export function SeenNetworks({ port, status: { networks, scanProblem, step }, chosen, onChoose }: Props) {
  const title = 'Networks that the board sees';
  return (
    <Stack gap={2}>
      <Group justify="space-between">
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <IconButton
          label="Look again"
          icon={IconRefresh}
          disabled={!networks || step !== 'ready'}
          onClick={() => attempt(() => tellStation({ type: 'improv-scan', port }))}
        />
      </Group>
      <Radio.Group aria-label={title} value={chosen ?? null} onChange={onChoose} readOnly={step !== 'ready'}>
        <Stack gap={8} p="xs" bd="var(--hairline)" bdrs="sm" mah={150} style={{ overflowY: 'auto' }}>
          {!networks && <Loader size="xs" role="status" aria-label="Looking for networks" />}
          {networks?.length === 0 && (
            <Text size="sm" c="dimmed">
              {scanProblem ?? 'It sees none.'} Type the name of the network below.
            </Text>
          )}
          {networks?.map((network) => (
            <Radio
              key={network.ssid}
              size="xs"
              value={network.ssid}
              styles={{ body: { alignItems: 'center' }, label: { overflowWrap: 'anywhere' } }}
              label={
                <>
                  <Text span size="sm" mr={6}>
                    {visibleText(network.ssid)}
                  </Text>{' '}
                  <Text span size="xs" c="dimmed">
                    {describeNetwork(network)}
                  </Text>
                </>
              }
            />
          ))}
        </Stack>
      </Radio.Group>
    </Stack>
  );
}
