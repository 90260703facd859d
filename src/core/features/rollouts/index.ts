import { AppError } from '@shared/api/errors';
import { rolloutEntity } from '@shared/entities/rollout';
import { isBirth } from '@shared/links/device-event';
import { isOpen } from '@shared/rollouts/rollout';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import { unlessDiskFull } from '../../store/disk-space';
import { readOnly } from '../../store/record-source';
import type { HeardEvent } from '../links';
import { firmwareGroups } from './firmware-groups';
import type { RolloutDependencies } from './dependencies';
import { Rollouts } from './rollouts';

/** Updates that go out in waves, and take back a wave that fails. */
export async function startRollouts(context: FeatureContext, parts: RolloutDependencies): Promise<void> {
  const { devices } = parts;
  const { events, listening, log } = context.services;
  const records = await context.collection(rolloutEntity, {
    check({ before, after }) {
      if (before && !after && isOpen(before))
        throw new AppError(409, 'rollout_state', 'Pause and stop the rollout first.');
    },
  });
  const rollouts = new Rollouts(parts, records, events);
  if (listening) await unlessDiskFull(rollouts.pauseThoseWithoutJob());

  function release(event: HeardEvent): void {
    if (!event.retained && isBirth(event))
      rollouts
        .releaseSleeper(event.device)
        .catch((err: unknown) => log.error({ err }, `Could not send ${event.device} back to sleep`));
  }
  context.onDispose(devices.link.listen('+', release, 'presence'));

  context.serve(readOnly(records));
  context.route('POST rollouts/plan', ({ body }) => rollouts.plan(body));
  context.route('POST rollouts', ({ body, actor }) => rollouts.start(body, actor));
  for (const deed of ['pause', 'resume', 'stop', 'undo'] as const)
    context.route(`POST rollouts/:id/${deed}`, ({ param, actor }) => rollouts[deed](param('id'), actor));
  for (const method of ['GET', 'POST'] as const)
    context.route(`${method} rollouts/:id/delete`, ({ param, actor }) =>
      records.remove(param('id'), actor).then(deletedReply),
    );
  context.route('GET fleet/firmware', ({ query }) => firmwareGroups(devices, devices.filtering.matching(query)));
}
