import { newRolloutSchema, rolloutChoiceSchema, rolloutEntity, type Rollout } from '../../entities/rollout';
import { deviceFilterSchema } from '../../devices/device-filter';
import type { FirmwareGroup, RolloutPlan } from '../../rollouts/rollout';
import { readRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';

const control = (summary: string) => ({ summary, access: 'flashBoards', answer: answer<Rollout>() }) as const;
const remove = { summary: 'Delete a rollout that has ended', answer: answer<Raw>() };

export const rolloutRoutes = defineRoutes({
  ...readRoutes(rolloutEntity),
  'POST rollouts/plan': {
    summary: 'What a rollout to these devices would change',
    access: 'flashBoards',
    body: rolloutChoiceSchema,
    answer: answer<RolloutPlan>(),
  },
  'POST rollouts': {
    ...control('Bring devices to their present configuration in waves. A wave that fails is put back'),
    body: newRolloutSchema,
  },
  'POST rollouts/:id/pause': control('Send nothing more. Devices that were sent something are still watched'),
  'POST rollouts/:id/resume': control('Go on with a paused rollout'),
  'POST rollouts/:id/stop': control('End a paused rollout, and leave each device as it is'),
  'POST rollouts/:id/undo': control('Put each device that the rollout has updated back on its previous firmware'),
  'GET rollouts/:id/delete': remove,
  'POST rollouts/:id/delete': remove,
  'GET fleet/firmware': {
    summary: 'Which firmware runs where',
    access: 'viewDevices',
    query: deviceFilterSchema,
    answer: answer<FirmwareGroup[]>(),
  },
});
