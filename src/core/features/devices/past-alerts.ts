import { listQuery } from '@shared/api/list-query';
import type { Alert, PastAlert } from '@shared/fleet/device-state';
import type { EventLog } from '../../events/event-log';

/** No other event is from here, and none of a user's code can be. */
export const ALERT_ACTOR = { user: 'system', from: 'fleet' };

const EVENTS_READ = 5000;
const MOST_LISTED = 200;

/** The latest alerts of the wanted devices, newest first. They are kept only as events, which are for admins. */
export async function pastAlerts(events: EventLog, isWanted: (device: string) => boolean): Promise<PastAlert[]> {
  await events.flush();
  const query = listQuery({ search: `alerts/ from:${ALERT_ACTOR.from}`, itemsPerPage: EVENTS_READ });
  const rows = (await events.source.list(query)).items as { path: string; created: string; payload: Alert }[];
  const cleared = new Map<string, number>();
  const alerts: PastAlert[] = [];
  for (const { path, created, payload } of rows.filter((row) => isWanted(row.payload.device))) {
    const key = `${payload.device} ${payload.kind} ${payload.simulated}`;
    if (path.startsWith('alerts/cleared/')) cleared.set(key, Date.parse(created));
    else alerts.push({ ...payload, until: cleared.get(key) });
  }
  return alerts.slice(0, MOST_LISTED);
}
