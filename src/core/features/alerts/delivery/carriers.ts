import { once } from 'node:events';
import { codeOf, messageOf } from '@shared/api/errors';
import { acts, type Notifier } from '@shared/entities/notifier';
import type { DevicesFeature } from '../../devices';
import type { LowCode } from '../../low-code';
import type { Carry } from './courier';
import type { Notice } from './message';
import { NotSent } from './not-sent';
import { messageOfDelivery } from './outbox';
import { sendMessage } from './send-message';

const actorOf = ({ kind }: Notice) => ({ user: `alert:${kind}`, from: 'alerts' });

async function sendCommand(
  { devices, names, forAlerts, resolved }: DevicesFeature,
  notifier: Notifier,
  notice: Notice,
) {
  const name = notifier.device || names.nameOf(notice.uid);
  if (!notifier.device && !names.isLive(notice.uid)) throw new NotSent('skipped', `${name} has been deleted.`);
  if (!forAlerts.layoutOf(devices.require(name)).subsystems.some((each) => each.name === notifier.subsystem))
    await resolved(name);
  // Nothing may be awaited between this look and the sending.
  if (forAlerts.isSimulating(name) !== notice.simulated) {
    throw notice.simulated
      ? new NotSent('skipped', `${name} is not being simulated, and a simulation's alert never commands a real board.`)
      : new NotSent('later', `${name} is being simulated, and this command is for its real board.`);
  }
  const value = notice.event === 'firing' ? notifier.value : notifier.valueOnClear;
  try {
    const { status } = await forAlerts.command(devices.require(name), notifier, value, actorOf(notice));
    return status === 'pending' ? `${name} is asleep, and gets it when it wakes.` : undefined;
  } catch (error) {
    const isUnsent = ['device_offline', 'device_changed'].includes(codeOf(error) ?? '');
    throw isUnsent ? new NotSent('later', messageOf(error)) : error;
  }
}

async function runTask(lowCode: LowCode, notifier: Notifier, notice: Notice, signal: AbortSignal) {
  if (notice.simulated && !notifier.forSimulations)
    throw new NotSent('skipped', 'A task can reach real boards, so this one does not run for simulations.');
  const { event: _event, uid: _uid, ...alert } = notice;
  const ended = new AbortController();
  try {
    const { outcome } = lowCode.runTask(notifier.task!, { alert }, actorOf(notice), 'alert');
    await Promise.race([outcome, once(signal, 'abort', { signal: ended.signal })]);
    signal.throwIfAborted();
  } catch (error) {
    throw codeOf(error) === 'too_many_runs' ? new NotSent('later', messageOf(error)) : error;
  } finally {
    ended.abort();
  }
}

/** Hands a delivery to its type of notifier. */
export const carrierOf =
  (devices: DevicesFeature, lowCode: LowCode): Carry =>
  (notifier, delivery, signal) => {
    if (acts(notifier) !== delivery.acts) throw new NotSent('skipped', 'Its notifier is now of another type.');
    if (notifier.type === 'command') return sendCommand(devices, notifier, delivery.notices[0]!);
    if (notifier.type === 'task') return runTask(lowCode, notifier, delivery.notices[0]!, signal);
    return sendMessage(notifier, delivery.id, messageOfDelivery(delivery), signal);
  };
