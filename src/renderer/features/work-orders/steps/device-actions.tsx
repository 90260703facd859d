import { Button, Text } from '@mantine/core';
import { IconCloudUpload, IconListCheck, IconReplace, IconUpload } from '@tabler/icons-react';
import { Suspense } from 'react';
import { Link } from 'react-router';
import type { WorkOrder } from '@shared/entities/work-order';
import { hasPassed, type StepView } from '@shared/work-orders/progress';
import { api } from '../../../api/client';
import { useCan } from '../../../api/use-can';
import { attempt } from '../../../ui/toasts';
import { openOta, openUpload } from '../../firmware';
import { OperatorQuestion } from '../../flashing';
import { replaceBoardPath } from '../../kits';
import { refreshOrders } from '../use-order';
import classes from '../work-orders.module.css';

function adviceFor({ site }: WorkOrder, { device, state, evidence, here }: StepView): string | undefined {
  if (!here) return `${device} is not on this computer. Import a kit that holds it.`;
  if (state === 'done') return "This rests on simulated evidence. A real board's takes its place.";
  if (hasPassed(evidence?.online)) return undefined;
  if (!hasPassed(evidence?.flash))
    return here.site === site ? undefined : `${device} is not a device of ${site}, so it does not get that network.`;
  if (here.wrongVersion) return `It reports ${here.wrongVersion}, which is not the version that it should run.`;
  return evidence?.flash?.simulated
    ? `A simulated board runs no firmware. Flash a real one, or simulate ${device}.`
    : 'Waiting for it to come online. Switch it on within reach of the network.';
}

/** What comes next for a device's step: flash it, wait for it, or run its checks. */
export function DeviceActions({ order, step }: { order: WorkOrder; step: StepView }) {
  const { kind, device = '', evidence, here, checking } = step;
  const canFlash = useCan('flashBoards');
  const advice = adviceFor(order, step);
  const variant = hasPassed(evidence?.flash) ? 'default' : 'filled';
  const isOverTheAir = kind === 'update' && here?.otaEnabled;
  const params = { id: order.id, step: step.id };
  const startChecks = () => api('POST workorders/:id/steps/:step/checks', { params }).then(refreshOrders);
  const stopChecks = () => api('POST workorders/:id/steps/:step/checks/cancel', { params }).then(refreshOrders);

  if (checking) {
    return (
      <>
        <Text role="status">Running its checks…</Text>
        <div className={classes.question}>
          <Suspense>
            <OperatorQuestion device={device} />
          </Suspense>
        </div>
        <div className={classes.actions}>
          <Button variant="default" onClick={() => attempt(stopChecks)}>
            Stop the checks
          </Button>
        </div>
      </>
    );
  }
  return (
    <>
      {advice && <Text role="status">{advice}</Text>}
      {here && (
        <div className={classes.actions}>
          {hasPassed(evidence?.online) && evidence?.checks !== undefined && (
            <Button
              variant={step.state === 'open' ? 'filled' : 'default'}
              leftSection={<IconListCheck size={16} />}
              onClick={() => attempt(startChecks)}
            >
              Run its checks
            </Button>
          )}
          {canFlash && isOverTheAir && (
            <Button variant={variant} leftSection={<IconCloudUpload size={16} />} onClick={() => openOta([device])}>
              Update over the air
            </Button>
          )}
          {canFlash && kind === 'replace' && (
            <Button
              variant={variant}
              component={Link}
              to={replaceBoardPath(device, order.id)}
              leftSection={<IconReplace size={16} />}
            >
              Replace its board
            </Button>
          )}
          {canFlash && kind !== 'replace' && (
            <Button
              variant={isOverTheAir ? 'default' : variant}
              leftSection={<IconUpload size={16} />}
              onClick={() => openUpload(device)}
            >
              {isOverTheAir ? 'Upload by cable' : variant === 'filled' ? 'Upload' : 'Upload again'}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
