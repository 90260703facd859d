import { Button, Menu, Stack, Text } from '@mantine/core';
import { IconBolt, IconPlus } from '@tabler/icons-react';
import { useEffect } from 'react';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { useList } from '../../../api/queries';
import { Loading } from '../../../ui/loading';
import { Screen } from '../../../ui/screen';
import { attempt } from '../../../ui/toasts';
import { useJobChanges } from '../../jobs';
import { AddPortButton } from '../ports/add-port-button';
import { DriverHint } from '../ports/driver-hint';
import { Problem } from '../../../ui/problem';
import { plugInSimulatedBoard, useLivePorts, useStation } from '../station/station-client';
import { flashPort, onPortsChanged, useBatch } from './batch';
import { BatchOptions } from './batch-options';
import { BatchReport } from './batch-report';
import { PortRow } from './port-row';

export default function BenchScreen() {
  const { ports, jobs, problem } = useLivePorts();
  const portStates = useBatch((batch) => batch.portStates);
  const devices = useList('devices', { all: true, orderBy: 'name' }).data?.items.map(({ id }) => id) ?? [];

  useEffect(() => {
    const stop = useStation.subscribe(
      (now, before) => now.ports && before.ports && onPortsChanged(now.ports, before.ports),
    );
    return () => {
      stop();
      // Nothing is flashed behind the user's back, here or on coming back.
      useBatch.setState({ asPluggedIn: false });
    };
  }, []);

  // A batch that was cancelled from the list of jobs takes no further board.
  useJobChanges('batch', (batches) => {
    if (batches.some(({ cancelling, data }) => cancelling && data.batch === useBatch.getState().id))
      useBatch.setState({ asPluggedIn: false });
  });

  const hasRealPort = ports?.some(({ simulated }) => !simulated);
  // Beside real boards, a simulated one must not use up a device of the queue.
  const flashable =
    ports?.filter(({ path, simulated }) => !simulated || !hasRealPort || portStates[path]?.device) ?? [];

  const actions = (
    <>
      <AddPortButton />
      <Menu>
        <Menu.Target>
          <Button variant="default" leftSection={<IconPlus size={16} />}>
            Simulated board
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {CHIP_FAMILIES.toSorted().map((chip) => (
            <Menu.Item key={chip} onClick={() => attempt(() => plugInSimulatedBoard(chip))}>
              {chip}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item onClick={() => attempt(() => plugInSimulatedBoard('ESP32', true))}>
            One that speaks Improv
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Button
        leftSection={<IconBolt size={16} />}
        disabled={flashable.length === 0}
        onClick={() => flashable.forEach(({ path }) => void flashPort(path))}
      >
        Flash all
      </Button>
    </>
  );

  return (
    <Screen title="Batch flashing" actions={actions}>
      <Stack gap="lg">
        <BatchOptions devices={devices} />
        {problem && <Problem color="orange" message={problem} />}
        {ports ? (
          <section aria-label="Ports">
            {ports.map((port) => (
              <PortRow key={port.path} port={port} job={jobs.find((job) => job.port === port.path)} devices={devices} />
            ))}
            <Stack gap={2} pt="xs" style={{ borderTop: 'var(--hairline)' }}>
              {!hasRealPort && <Text size="sm">No USB board yet. Each one gets a row here.</Text>}
              <DriverHint />
            </Stack>
          </section>
        ) : (
          !problem && <Loading />
        )}
        <BatchReport />
      </Stack>
    </Screen>
  );
}
