import { z } from 'zod';
import { notFound } from '@shared/api/errors';
import { devicePath } from '@shared/devices/paths';
import { payloadOf } from '@shared/profile/controls';
import { callRoute } from '../../../http/call-route';
import { definePlanner, diffOf } from './plan';

const NOTES: Record<string, string> = {
  offline: 'is offline, so nothing can be sent now.',
  late: 'is overdue, and may not get it.',
  asleep: 'is asleep. The action waits until it wakes.',
};

export const actionPlanner = definePlanner({
  kind: 'action',
  name: 'propose_action',
  description: 'Proposes to send a device one of the actions that read_device lists.',
  input: z.object({ device: z.string(), subsystem: z.string(), action: z.string(), value: z.unknown().optional() }),
  plan({ device, subsystem, action: name, value }, { devices, services, actor }) {
    const subsystems = devices.subsystemsOf(device);
    const action = subsystems.find((each) => each.name === subsystem)?.actions.find((each) => each.name === name);
    if (!action) {
      const known = subsystems.flatMap((each) => each.actions.map((other) => `${each.name} ${other.name}`));
      throw notFound(`${device} has no such action. Its subsystems and actions: ${known.join(', ') || 'none'}`);
    }
    const { presence, simulated } = devices.stateOf(device);
    const call = { params: { id: device, subsystem, action: name }, body: { value: value ?? undefined } };
    return {
      title: `Send ${device}: ${subsystem} ${name}`,
      target: `${device}/${action.endpoint}`,
      diff: diffOf('', `topic: ${device}/${action.endpoint}\npayload: ${payloadOf(action, value ?? undefined)}\n`),
      warnings: NOTES[presence] ? [`${device} ${NOTES[presence]}`] : [],
      effect: `Publishes this to the ${simulated ? 'simulated ' : ''}device. It cannot be undone.`,
      async carryOut() {
        const { status } = await callRoute(
          services,
          'POST devices/:id/subsystems/:subsystem/actions/:action',
          actor,
          call,
        );
        return {
          message: status === 'sent' ? 'Sent' : 'Waits until the device wakes',
          link: devicePath(device),
        };
      },
    };
  },
});
