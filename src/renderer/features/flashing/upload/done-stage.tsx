import { Button, Stack, Text, ThemeIcon } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { Link } from 'react-router';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import type { PortJob } from '@shared/flasher/station-contract';
import { closeDialogs, openWifi } from '../../firmware';
import { Problem } from '../../../ui/problem';
import { Stage } from './stage';

export function DoneStage({ job: { port, message, board, result, backup } }: { job: PortJob }) {
  const buttons = (
    <>
      <Button variant="default" onClick={() => openWifi(port)}>
        Set Wi-Fi
      </Button>
      <Button
        variant="default"
        component={Link}
        to={`/admin/monitor?${new URLSearchParams({ port })}`}
        onClick={closeDialogs}
      >
        Open the monitor
      </Button>
      <Button onClick={closeDialogs} autoFocus>
        Done
      </Button>
    </>
  );
  return (
    <Stage step={4} title="Device configured successfully" buttons={buttons}>
      <Stack align="center" justify="center" ta="center" gap={6} flex={1}>
        <ThemeIcon size={40} radius="xl" color="teal" variant="light">
          <IconCheck size={22} />
        </ThemeIcon>
        <Text size="sm">
          {message} {backup && 'The backup is in the firmware library.'}
        </Text>
        <Text size="xs" c="dimmed" className="mono">
          {board?.chip} · {board?.mac}
        </Text>
        {port.startsWith(SIMULATED_PREFIX) && (
          <Text size="xs" c="dimmed">
            A simulated board stores firmware but does not run it. To see a device talk, choose Simulate on it.
          </Text>
        )}
      </Stack>
      {result?.warnings.map((warning) => (
        <Problem key={warning} color="orange" message={warning} />
      ))}
    </Stage>
  );
}
