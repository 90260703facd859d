import { Button, Group, Loader, Text } from '@mantine/core';
import type { PortJob } from '@shared/flasher/station-contract';
import { LogView } from '../../../ui/logs/log-view';
import { attempt } from '../../../ui/toasts';
import { tellStation } from '../station/station-client';
import { Stage } from '../upload/stage';
import { useCompile } from '../upload/use-compile';

export function BuildStage({ job: { port, device, board } }: { job: PortJob }) {
  // It joins the build that the flash waits for.
  const { lines } = useCompile(device!, () => {});
  const cancel = (
    <Button variant="default" onClick={() => attempt(() => tellStation({ type: 'cancel', port }))}>
      Cancel
    </Button>
  );
  return (
    <Stage unnumbered step={2} title={`Building ${device} for its ${board?.chip}`} buttons={cancel}>
      <Group gap="xs" wrap="nowrap">
        <Loader size={14} flex="none" />
        <Text size="sm" c="dimmed">
          The first build for a chip downloads its toolchain, which takes some minutes. Leave the board plugged in. If
          you close this, it goes on under Bench.
        </Text>
      </Group>
      <LogView label="Build log" lines={lines} height={170} />
    </Stage>
  );
}
