import { Badge, Button, Group, Loader, Switch, Text } from '@mantine/core';
import type { CheckStep } from '@shared/checks/check';
import { WAITING_FOR_BUILD, type TwinView } from '@shared/twins/twin';
import { api } from '../../api/client';
import { useTopic } from '../../api/live-bus';
import { notificationsOf, refresh, useApi } from '../../api/queries';
import { plural } from '../../ui/format';
import { OnlyFor } from '../../ui/only-for';
import { SimulationFrame } from '../../ui/simulation-frame';
import { attempt, toast } from '../../ui/toasts';
import { openOta } from '../firmware';
import { simulate, stopSimulating } from '../simulations';
import { useTwinLog } from './twin-log';

const STATES: Record<TwinView['state'], string> = {
  building: 'Compiling its firmware',
  running: 'A twin runs its real firmware',
  asleep: 'Its twin is in deep sleep',
  off: 'Its twin has no power',
  crashed: 'Its twin crashed',
  failed: 'Its firmware did not compile',
};

function BuildProgress({ device }: { device: string }) {
  const step = useTwinLog(device).lines.findLast(
    (line) => line === WAITING_FOR_BUILD || /^(\[\d+\/\d+\]|INFO ESPHome)/.test(line),
  );
  const counted = /^\[(\d+)\/(\d+)\]/.exec(step ?? '');
  return (
    <>
      <Loader size={14} color="grape" />
      <Text size="xs" c="dimmed">
        {step === WAITING_FOR_BUILD ? step : counted?.slice(1).join(' of ')}
      </Text>
    </>
  );
}

interface Props {
  device: string;
  twin: TwinView;
  /** Runs before new firmware is built, and says whether to go on. */
  beforeBuild?(): Promise<boolean>;
  hasUnsavedChanges?: boolean;
  onRecorded(steps: CheckStep[]): void;
}

/** A twin's state, its switches, and what can be done with it as a whole. */
export function TwinBar({ device, twin, beforeBuild, hasUnsavedChanges, onRecorded }: Props) {
  const { state, recording, manifest } = twin;
  const live = `notifications/devices/+/${device}`;
  const { data: record } = useApi('GET devices/:id', { params: { id: device }, live });
  const { data: view } = useApi('GET devices/:id/state', { params: { id: device }, live });
  useTopic(notificationsOf('devicedefinitions'), () => void refresh(`devices/${device}/state`));
  const isOutdated = hasUnsavedChanges || view?.firmware === 'outdated';

  const button = (label: string, work: () => unknown, isUrged = false) => (
    <Button variant={isUrged ? 'filled' : 'default'} size="compact-sm" onClick={() => attempt(work)}>
      {label}
    </Button>
  );
  const withSaved = (work: () => unknown) => async () => ((await beforeBuild?.()) ?? true) && work();
  const toggle = (key: 'power' | 'network', label: string) => (
    <Switch
      size="xs"
      color="grape"
      mr={8}
      styles={{ label: { paddingInlineStart: 6 } }}
      label={label}
      checked={twin[key]}
      onChange={({ target }) => attempt(() => simulate(device, { [key]: target.checked }))}
    />
  );
  async function setRecording(on: boolean) {
    const steps = await api('POST devices/:id/simulation/recording', { params: { id: device }, body: { on } });
    if (on) return;
    if (steps.length > 0) onRecorded(steps);
    else toast('Nothing was recorded', 'Set an input or use a control while recording.');
  }

  return (
    <SimulationFrame>
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Text size="sm" role="status">
            {STATES[state]}.
          </Text>
          {state === 'building' && <BuildProgress device={device} />}
          {recording && <Badge color="red">Recording, {plural(recording.length, 'step')}</Badge>}
        </Group>
        <Group gap="xs">
          {toggle('power', 'Power')}
          {toggle('network', 'Network')}
          {state === 'asleep' && button('Wake', () => simulate(device))}
          <OnlyFor access="admin">
            {recording
              ? button('Finish recording', () => setRecording(false), true)
              : state === 'running' && manifest?.topicPrefix && button('Record a check', () => setRecording(true))}
          </OnlyFor>
          {state === 'running' &&
            record?.otaEnabled &&
            button(
              'Update over the air',
              withSaved(() => openOta([device])),
              isOutdated,
            )}
          {state !== 'building' &&
            button(
              isOutdated ? 'Load changes' : 'Restart',
              withSaved(() => simulate(device, { restart: true })),
            )}
          {button(state === 'building' ? 'Cancel' : 'Stop', () => stopSimulating(device))}
        </Group>
      </Group>
    </SimulationFrame>
  );
}
