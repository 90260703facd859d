import { Anchor, Badge, Button, Group, Loader, Text } from '@mantine/core';
import { IconHammer } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { Link } from 'react-router';
import { addressText } from '@shared/broker/broker-status';
import { needsBuild, type DeviceReadiness, type Readiness, type Selection } from '@shared/kits/kit';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { plural } from '../../../ui/format';
import { OnlyFor } from '../../../ui/only-for';
import { SectionCard } from '../../../ui/section-card';
import { toastError } from '../../../ui/toasts';
import { definitionEditorPath } from '../../definitions';
import classes from '../kits.module.css';
import { StateBadge } from '../state-badge';

/** Devices with the same thing to say share a row. */
function alike(devices: DeviceReadiness[]): DeviceReadiness[][] {
  const groups = new Map<string, DeviceReadiness[]>();
  for (const device of devices) {
    const { state, problem, expects, definition } = device;
    const key = JSON.stringify([state, problem ?? expects, state === 'invalid' && definition]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(device);
  }
  return [...groups.values()].sort(([a], [b]) => Number(a!.state === 'ready') - Number(b!.state === 'ready'));
}

export function ReadinessCard({
  readiness: { ready, devices, resources },
  selection,
}: {
  readiness: Readiness;
  selection: Selection;
}) {
  const building = devices.flatMap(({ build }) => build ?? []);
  const stale = devices.filter(({ state, build }) => needsBuild(state) && !build);
  const work = useMutation({
    mutationFn: (run: () => Promise<unknown>) => run(),
    onError: (error) => toastError(error),
    onSettled: () => refresh('kits/check'),
  });
  async function cancelBuilds() {
    for (const id of building.toReversed()) await api('POST builds/:id/cancel', { params: { id } });
  }

  const verdict = (
    <Badge color={ready ? 'teal' : 'orange'} role="status">
      {ready ? 'Ready for offline' : 'Not ready for offline'}
    </Badge>
  );
  return (
    <SectionCard title="Check" aside={verdict} flush>
      {alike(devices).map((group) => {
        const { device, state, problem, expects, definition } = group[0]!;
        return (
          <div key={device} className={classes.row}>
            <StateBadge state={state} />
            <Text inherit fw={500}>
              {someNames(group.map((each) => each.device))}
            </Text>
            <Text inherit c="dimmed">
              {problem ??
                (expects
                  ? `The firmware looks for the broker at ${addressText(expects)}.`
                  : 'The firmware uses no broker.')}{' '}
              {state === 'invalid' && (
                <OnlyFor access="admin">
                  <Anchor component={Link} to={definitionEditorPath(definition)} inherit underline="always">
                    Edit {definition}
                  </Anchor>
                </OnlyFor>
              )}
            </Text>
          </div>
        );
      })}
      {resources.map(
        ({ id, name, included, problem }) =>
          included &&
          problem && (
            <div key={id} className={classes.row}>
              <Badge color="orange">Not offline</Badge>
              <Text inherit fw={500}>
                {name}
              </Text>
              <Text inherit c="dimmed">
                {problem}
              </Text>
            </div>
          ),
      )}
      {(stale.length > 0 || building.length > 0) && (
        <div className={classes.row}>
          {stale.length > 0 && (
            <Button
              leftSection={<IconHammer size={14} />}
              loading={work.isPending}
              onClick={() => work.mutate(() => api('POST kits/build', { body: selection }))}
            >
              Build {plural(stale.length, 'device')}
            </Button>
          )}
          {building.length > 0 && (
            <Group gap="xs">
              <Loader size={14} />
              <span role="status">Building, {building.length} to go. It goes on if you leave.</span>
              <Anchor component={Link} to="/admin/firmware" inherit underline="always">
                Logs
              </Anchor>
              <Button variant="default" disabled={work.isPending} onClick={() => work.mutate(cancelBuilds)}>
                Cancel builds
              </Button>
            </Group>
          )}
        </div>
      )}
    </SectionCard>
  );
}
