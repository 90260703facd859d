import { subjectOf } from '@shared/alerts/rule-set';
import { listQuery } from '@shared/api/list-query';
import type { Alert } from '@shared/devices/device-state';
import { SYSTEM } from '../../store/record-source';
import { ALERT_ACTOR } from './open-alerts';
import type { AlertParts } from './parts';

/** A level that hovers at the minimum raises one alert, not one with each keep-alive. */
const FIRST_RULES = [
  { name: 'missed-keepalive', condition: 'missed-keepalive' },
  { name: 'low-battery', condition: 'low-battery', hysteresis: 3 },
] as const;

const EVENTS_READ = 5000;

/** Before there were rules, past alerts were kept only as events. */
async function takeOverPastAlerts({ services: { events }, devices, past }: AlertParts): Promise<void> {
  const query = listQuery({ search: `alerts/ from:${ALERT_ACTOR.from}`, itemsPerPage: EVENTS_READ });
  const rows = (await events.source.list(query)).items as { path: string; created: string; payload: Alert }[];
  const open = new Map<string, Alert>();
  for (const { path, created, payload } of rows.toReversed()) {
    const key = `${payload.device} ${payload.kind} ${payload.simulated}`;
    const raised = open.get(key);
    if (!path.startsWith('alerts/cleared/')) open.set(key, payload);
    else if (raised && open.delete(key))
      past.add({ ...raised, uid: devices.names.uidOf(raised.device) }, Date.parse(created));
  }
  await past.flush();
}

/** Once in each data folder, so that a rule that is deleted stays deleted. It is safe to repeat after a crash part-way. */
export async function addFirstRules(parts: AlertParts): Promise<void> {
  const { ledger, rules, devices, alerts, past } = parts;
  const done = ledger.rows('done');
  if (done.all.has('first-rules')) return;
  const missing = FIRST_RULES.filter(({ name }) => !rules.withTrash().some(({ id }) => id === name));
  await rules.saveMany(missing, SYSTEM, { quiet: true });
  if (past.isEmpty) await takeOverPastAlerts(parts);
  for (const { name, uid } of devices.devices.all())
    for (const simulated of [false, true])
      for (const { name: kind, condition } of FIRST_RULES) {
        const alert = devices.forAlerts.observedOf({ name, simulated })?.alerts?.[kind];
        const subject = subjectOf({ condition, source: '' });
        if (alert) alerts.raise({ ...alert, uid: uid!, simulated, kind, subject }, { isNews: false });
      }
  done.put({ id: 'first-rules' });
  await ledger.save();
}
