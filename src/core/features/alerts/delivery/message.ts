import { oneLine } from '@shared/alerts/wording';
import type { PastAlert } from '@shared/devices/device-state';

/** That an alert has been raised or cleared, as it stood then. */
export interface Notice extends Omit<PastAlert, 'acknowledged' | 'silencedUntil'> {
  event: 'firing' | 'cleared';
  uid: string;
  site?: string;
  /** Why it cleared, where the device has not recovered. */
  reason?: string;
}

/** What a notifier sends, and a webhook's body. Only `message` has more than one line. */
export interface Message {
  event: Notice['event'] | 'rollout-halted' | 'test';
  title: string;
  message: string;
  simulated: boolean;
  site?: string;
  alerts: Omit<Notice, 'event' | 'uid'>[];
}

const MOST_LINES = 50;

const timeText = (time: number) => `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

/** For notices of one event, site and side. */
export function messageAbout(notices: Notice[]): Message {
  const { event, simulated, site, device, message } = notices[0]!;
  const devices = new Set(notices.map(({ uid }) => uid)).size;
  const kinds = [...new Set(notices.map(({ kind }) => kind))];
  const who = devices === 1 ? device : `${devices} devices${site ? ` at ${oneLine(site)}` : ''}`;
  const what = notices.length === 1 ? message : oneLine(kinds.join(', '));
  const lines = notices.slice(0, MOST_LINES).map((each) => {
    const cleared = each.until === undefined ? '' : `, cleared ${timeText(each.until)}`;
    const reason = each.reason ? ` because ${each.reason}` : '';
    return `${each.device}: ${each.message} (${each.kind}, since ${timeText(each.since)}${cleared}${reason})`;
  });
  if (notices.length > MOST_LINES) lines.push(`And ${notices.length - MOST_LINES} more.`);
  if (simulated) lines.unshift('This is from a simulation, not from a real board.');
  return {
    event,
    title: `${simulated ? '[Simulated] ' : ''}${event === 'cleared' ? 'Cleared: ' : ''}${who}: ${what}`,
    message: lines.join('\n'),
    simulated,
    site,
    alerts: notices.map(({ event: _event, uid: _uid, ...alert }) => alert),
  };
}

export const messageOfHalt = ({ title, message }: Record<string, unknown>, simulated: boolean): Message => ({
  event: 'rollout-halted',
  title: `${simulated ? '[Simulated] ' : ''}Rollout halted: ${oneLine(typeof title === 'string' ? title : '')}`,
  message: typeof message === 'string' && message ? message.slice(0, 5000) : 'The rollout has halted.',
  simulated,
  alerts: [],
});

export const TEST_MESSAGE: Message = {
  event: 'test',
  title: 'A test from Wirebench',
  message: 'Alerts that are sent to this notifier will arrive here.',
  simulated: false,
  alerts: [],
};
