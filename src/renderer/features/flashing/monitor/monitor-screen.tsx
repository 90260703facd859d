import { Badge, Button, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { IconDownload, IconEraser, IconFilter, IconRefresh, IconTerminal2, IconWifi } from '@tabler/icons-react';
import Anser from 'anser';
import { useState } from 'react';
import { diagnose } from '@shared/flasher/boot-diagnosis';
import { ROM_BAUD_RATE } from '@shared/flasher/protocol';
import type { MonitorState } from '@shared/flasher/station-contract';
import { saveFile } from '../../../api/client';
import { CrashReport } from '../../../ui/logs/crash-report';
import { EmptyState } from '../../../ui/empty-state';
import { formatDate } from '../../../ui/format';
import { IconButton } from '../../../ui/icon-button';
import { Screen } from '../../../ui/screen';
import { attempt } from '../../../ui/toasts';
import { useUrlParams } from '../../../ui/url-params';
import { openWifi } from '../../firmware';
import { AddPortButton } from '../ports/add-port-button';
import { DriverHint } from '../ports/driver-hint';
import { LogView } from '../../../ui/logs/log-view';
import { PortIdentity } from '../ports/port-identity';
import { Problem } from '../../../ui/problem';
import { tellStation, useLivePorts } from '../station/station-client';
import { REPLUGGED, useMonitor } from './use-monitor';

const BAUD_RATES = [9600, 19_200, 38_400, 57_600, 74_880, ROM_BAUD_RATE, 230_400, 460_800, 921_600];
const DIAGNOSED_LINES = 300;

const STATES: Record<MonitorState, [label: string, colour: string]> = {
  open: ['Listening', 'teal'],
  paused: ['Paused for the flasher', 'blue'],
  lent: ['Paused to set Wi-Fi', 'blue'],
  lost: ['Waiting for the board', 'orange'],
  closed: ['Not connected', 'gray'],
};

export default function MonitorScreen() {
  const [params, setParams] = useUrlParams();
  const port = params.get('port') ?? undefined;
  const baudRate = BAUD_RATES.find((rate) => rate === Number(params.get('baud'))) ?? ROM_BAUD_RATE;
  const [filter, setFilter] = useState('');
  const { ports = [], problem } = useLivePorts();
  const { lines, dropped, state, failure, clear } = useMonitor(port, baudRate);

  const choose = (path?: string) => setParams({ port: path }, { replace: true });
  const choices = ports.map(({ path, label }) => ({ value: path, label: `${label} (${path})` }));
  if (port && !ports.some(({ path }) => path === port)) choices.push({ value: port, label: port });
  const wanted = filter.trim().toLowerCase();
  const shown = lines.map(({ text }) => text).filter((text) => text.toLowerCase().includes(wanted));
  const recent = lines.slice(-DIAGNOSED_LINES);
  const diagnosis = diagnose(recent.slice(recent.findLastIndex(({ text }) => text === REPLUGGED) + 1));
  const [stateLabel, stateColour] = STATES[state];

  function save() {
    const text = lines.map((line) => line.text && `${formatDate(line.at)} ${Anser.ansiToText(line.text)}`).join('\n');
    saveFile(`serial-${formatDate(Date.now()).replace(/\D/g, '')}.log`, new Blob([text], { type: 'text/plain' }));
  }

  return (
    <Screen
      title="Serial monitor"
      fill
      badges={<Badge color={stateColour}>{stateLabel}</Badge>}
      actions={<AddPortButton onAdded={choose} />}
    >
      <Stack gap="xs" p="md" flex={1} mih={0}>
        <Group gap="xs">
          <NativeSelect
            size="xs"
            aria-label="Port"
            w={280}
            value={port ?? ''}
            data={[{ value: '', label: port ? 'Disconnect' : 'Choose a port' }, ...choices]}
            onChange={(event) => choose(event.target.value)}
          />
          <NativeSelect
            size="xs"
            aria-label="Baud rate"
            value={baudRate}
            data={BAUD_RATES.map((rate) => ({ value: String(rate), label: `${rate} baud` }))}
            onChange={(event) => setParams({ baud: event.target.value }, { replace: true })}
          />
          <Button
            variant="default"
            leftSection={<IconRefresh size={16} />}
            disabled={state !== 'open'}
            onClick={() => attempt(() => tellStation({ type: 'reset', port: port! }))}
          >
            Reset
          </Button>
          <Button
            variant="default"
            leftSection={<IconWifi size={16} />}
            disabled={state !== 'open' && state !== 'lent'}
            onClick={() => openWifi(port!)}
          >
            Set Wi-Fi
          </Button>
          <TextInput
            size="xs"
            flex="1 1 140px"
            aria-label="Filter"
            placeholder="Filter"
            leftSection={<IconFilter size={14} />}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
          <IconButton label="Clear" icon={IconEraser} disabled={lines.length === 0} onClick={clear} />
          <IconButton label="Save to a file" icon={IconDownload} disabled={lines.length === 0} onClick={save} />
        </Group>
        {port && <PortIdentity port={port} />}
        {problem && <Problem color="orange" message={problem} />}
        {failure && <Problem {...failure} />}
        {diagnosis && <Problem color="orange" message={diagnosis.title} hint={diagnosis.advice} />}
        <CrashReport lines={lines} source={{ port }} />
        {port || lines.length > 0 ? (
          <LogView
            label="Serial output"
            lines={shown}
            first={dropped}
            empty={wanted ? 'No line matches the filter.' : 'Nothing yet. Reset the board to see it start.'}
          />
        ) : (
          <EmptyState
            icon={IconTerminal2}
            title="See what a board prints"
            hint="Choose a port above. The monitor steps aside whenever that board is flashed."
          >
            <DriverHint />
          </EmptyState>
        )}
      </Stack>
    </Screen>
  );
}
