import { Alert, Badge, Group, Paper, Stack, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconCircle,
  IconCircleCheckFilled,
  IconHandClick,
  IconNote,
  IconRouter,
  IconRuler2,
  IconTrash,
} from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import type { WorkOrder } from '@shared/entities/work-order';
import { stepHints, stepTitle } from '@shared/work-orders/wording';
import type { StepView } from '@shared/work-orders/progress';
import { request } from '../../../api/client';
import { ActionMenu } from '../../../data-view/action-menu';
import { confirm } from '../../../ui/confirm';
import { SimulatedBadge } from '../../../ui/simulated-badge';
import { refreshOrders, type TimeWriter } from '../use-order';
import classes from '../work-orders.module.css';
import { DeviceActions } from './device-actions';
import { EntryDialog, type Remark } from './entry-dialog';
import { EntryList } from './entry-list';
import { EvidenceList } from './evidence-list';
import { OwnActions } from './own-actions';
import { PhotoButton } from './photo-button';

interface Props {
  order: WorkOrder;
  step: StepView;
  withdrawn: string[];
  time: TimeWriter;
  canWork: boolean;
}

export function StepCard({ order, step, withdrawn, time, canWork }: Props) {
  const navigate = useNavigate();
  const [asking, ask] = useState<Remark['type']>();
  const [isRepeating, setRepeating] = useState(false);
  const { id, kind, state, device, here, evidence, addedBy, problem } = step;
  const title = stepTitle(step);
  const isOpen = state === 'open';
  const isTrial = state === 'done' && step.simulated;

  async function remove() {
    const note = 'The device stays, and the report keeps what was recorded for it.';
    if (!(await confirm({ title: `Remove the step for ${device}?`, note, confirm: 'Remove' }))) return;
    await request('POST workorders/:id/steps/:step/delete', { params: { id: order.id, step: id } });
    await refreshOrders();
  }

  const actions = [
    canWork && { label: 'Add a note', icon: IconNote, run: () => ask('note') },
    canWork &&
      kind === 'reading' &&
      !isOpen && { label: 'Read it again', icon: IconRuler2, run: () => setRepeating(true) },
    canWork && isOpen && { label: 'Mark as done by hand', icon: IconHandClick, run: () => ask('byHand') },
    canWork && { label: 'Mark as not done', icon: IconArrowBackUp, run: () => ask('notDone') },
    here && { label: `Open ${device}`, icon: IconRouter, run: () => navigate(devicePath(device!)) },
    canWork && addedBy && { label: 'Remove this step', icon: IconTrash, run: remove },
  ].flatMap((action) => action || []);

  return (
    <Paper component="li" withBorder p="sm" aria-label={title}>
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap" className={classes.stepHead}>
          {isOpen ? (
            <IconCircle size={24} color="var(--mantine-color-dimmed)" role="img" aria-label="Open" />
          ) : (
            <IconCircleCheckFilled size={24} color="var(--mantine-color-teal-text)" role="img" aria-label="Done" />
          )}
          <Group gap={6} flex={1} miw={0}>
            <Text component="h2" fw={600} size="lg">
              {title}
            </Text>
            {state === 'byHand' && (
              <Badge color="orange" size="sm">
                Done by hand
              </Badge>
            )}
            {step.simulated && <SimulatedBadge />}
          </Group>
          {canWork && (kind !== 'photo' || !isOpen) && <PhotoButton order={order.id} step={id} iconOnly />}
          <ActionMenu label={`More for ${title}`} target={undefined} actions={actions} large />
        </Group>
        {stepHints(step).map((hint, at) => (
          <Text key={at} c="dimmed">
            {hint}
          </Text>
        ))}
        {evidence && <EvidenceList evidence={evidence} time={time} />}
        <EntryList entries={step.entries.filter(({ outcome }) => !outcome)} withdrawn={withdrawn} time={time} />
        {problem && step.entries.at(-1)?.type !== 'notDone' && (
          <Alert color="orange" py="xs" role="status">
            {problem}
          </Alert>
        )}
        {canWork &&
          (isOpen || isRepeating || isTrial) &&
          (evidence ? (
            <DeviceActions order={order} step={step} />
          ) : (
            <OwnActions order={order.id} step={step} onNote={() => ask('note')} onRead={() => setRepeating(false)} />
          ))}
      </Stack>
      {asking && (
        <EntryDialog order={order.id} about={{ type: asking, step: id }} title={title} onClose={() => ask(undefined)} />
      )}
    </Paper>
  );
}
