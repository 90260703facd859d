import { Alert, Badge, Button, Group, Stack, Table, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconArrowLeft,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerStop,
  IconRepeat,
} from '@tabler/icons-react';
import { Link, useNavigate, useParams } from 'react-router';
import type { Rollout, RolloutTarget } from '@shared/entities/rollout';
import { newRolloutPath, ROLLOUTS_PATH } from '@shared/rollouts/paths';
import { mayHaveNewFirmware } from '@shared/rollouts/rollout';
import { capitalise } from '@shared/text/capitalise';
import { someNames } from '@shared/text/name-lists';
import { api } from '../../api/client';
import { notificationsOf, refresh, useApi } from '../../api/queries';
import { useAssistantContext } from '../../ui/assistant-context';
import { dataEntry } from '../../ui/assistant-entries';
import { confirm } from '../../ui/confirm';
import { formatDate, plural } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { OnlyFor } from '../../ui/only-for';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { SectionCard } from '../../ui/section-card';
import { toastError } from '../../ui/toasts';
import { useSubmit } from '../../ui/use-submit';
import { DeviceCell, VersionChange } from './device-cells';
import { colourOf, RolloutBadge, RolloutProgress, TargetBadge } from './rollout-status';

const CHECK_COLOURS = { waiting: 'gray', passed: 'teal', failed: 'red', skipped: 'yellow' };

function Controls({ rollout: { id, state, isPausing, targets, devices } }: { rollout: Rollout }) {
  const steering = useSubmit({
    mutationFn: (deed: 'pause' | 'resume' | 'stop' | 'undo') => api(`POST rollouts/:id/${deed}`, { params: { id } }),
    onSettled: () => refresh('rollouts'),
    onError: (error) => toastError(error),
  });
  const changed = targets.filter(mayHaveNewFirmware).map(({ device }) => device);
  async function undo() {
    const note = `${someNames(changed)} will restart on the firmware from before this rollout. The definitions stay as they are.`;
    if (await confirm({ title: `Put ${plural(changed.length, 'device')} back?`, note, confirm: 'Put back' }))
      steering.mutate('undo');
  }
  const plain = { variant: 'default', disabled: steering.isPending };
  return (
    <>
      {changed.length > 0 && state !== 'reverting' && state !== 'undoing' && (
        <Button {...plain} leftSection={<IconArrowBackUp size={14} />} onClick={undo}>
          Undo
        </Button>
      )}
      {state === 'running' && !isPausing && (
        <Button {...plain} leftSection={<IconPlayerPause size={14} />} onClick={() => steering.mutate('pause')}>
          Pause
        </Button>
      )}
      {state === 'paused' && (
        <>
          <Button {...plain} leftSection={<IconPlayerStop size={14} />} onClick={() => steering.mutate('stop')}>
            Stop here
          </Button>
          <Button
            disabled={steering.isPending}
            leftSection={<IconPlayerPlay size={14} />}
            onClick={() => steering.mutate('resume')}
          >
            Resume
          </Button>
        </>
      )}
      {(state === 'halted' || state === 'undone') && (
        <Button component={Link} to={newRolloutPath({ devices })} leftSection={<IconRepeat size={14} />}>
          Roll out again
        </Button>
      )}
    </>
  );
}

function WaveCard({ wave, targets }: { wave: number; targets: RolloutTarget[] }) {
  return (
    <SectionCard
      flush
      title={`Wave ${wave}`}
      aside={
        <Text size="xs" c="dimmed">
          {plural(targets.length, 'device')}
        </Text>
      }
    >
      <Table.ScrollContainer minWidth={720} type="native" tabIndex={0}>
        <Table fz="sm" layout="fixed">
          <colgroup>
            {[220, 130, 240].map((width) => (
              <col key={width} style={{ width }} />
            ))}
          </colgroup>
          <Table.Tbody>
            {targets.map((target) => (
              <Table.Tr key={target.device}>
                <DeviceCell {...target} />
                <Table.Td>
                  <TargetBadge target={target} />
                </Table.Td>
                <VersionChange from={target.from?.version} to={target.to.version} />
                <Table.Td>
                  {target.fault && (
                    <Text inherit c="var(--mantine-color-error)">
                      {target.fault}
                    </Text>
                  )}
                  <Text inherit c="dimmed">
                    {target.message}
                  </Text>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </SectionCard>
  );
}

function Details({ rollout }: { rollout: Rollout }) {
  const { targets, checks, message, user, created, healthySeconds } = rollout;
  const visits = [...new Set(targets.flatMap(({ advice }) => advice ?? []))];
  return (
    <Stack>
      <Alert color={colourOf(rollout)} py="xs" role="status">
        <Stack gap={6}>
          <Text size="sm">{message}</Text>
          <RolloutProgress rollout={rollout} />
          <Text size="xs">
            Started by {user} at {formatDate(created)}. Each device must stay healthy for {healthySeconds} s.
          </Text>
        </Stack>
      </Alert>
      {visits.map((advice) => (
        <Alert
          key={advice}
          color="red"
          variant="outline"
          py="xs"
          title={`Out of reach: ${targets.flatMap((each) => (each.advice === advice ? each.device : [])).join(', ')}`}
        >
          {advice}
        </Alert>
      ))}
      {checks.length > 0 && (
        <SectionCard title="Checks on a twin">
          <Stack gap={6}>
            {checks.map(({ definition, state, message: told }) => (
              <Group key={definition} gap="xs" wrap="nowrap" align="baseline">
                <Badge flex="none" color={CHECK_COLOURS[state]}>
                  {capitalise(state)}
                </Badge>
                <Text size="sm" fw={500}>
                  {definition}
                </Text>
                <Text size="sm" c="dimmed">
                  {told}
                </Text>
              </Group>
            ))}
          </Stack>
        </SectionCard>
      )}
      {[...new Set(targets.map(({ wave }) => wave))].map((wave) => (
        <WaveCard key={wave} wave={wave} targets={targets.filter((each) => each.wave === wave)} />
      ))}
    </Stack>
  );
}

export default function RolloutScreen() {
  const { id = '' } = useParams();
  const navigate = useNavigate();
  const query = useApi('GET rollouts/:id', { params: { id }, live: notificationsOf('rollouts') });
  const rollout = query.data;
  useAssistantContext(dataEntry('rollout', 'Rollout', rollout));
  return (
    <Screen
      title={rollout ? `Rollout to ${rollout.title}` : 'Rollout'}
      lead={<IconButton label="All rollouts" icon={IconArrowLeft} onClick={() => navigate(ROLLOUTS_PATH)} />}
      badges={rollout && <RolloutBadge rollout={rollout} />}
      actions={
        rollout && (
          <OnlyFor access="flashBoards">
            <Controls rollout={rollout} />
          </OnlyFor>
        )
      }
    >
      <Remote query={query}>{(loaded) => <Details rollout={loaded} />}</Remote>
    </Screen>
  );
}
