import { randomUUID } from 'node:crypto';
import type { Silence } from '@shared/alerts/alert-api';
import { readingChoicesOf } from '@shared/alerts/wording';
import { AppError, badRequest, messageOf } from '@shared/api/errors';
import { acts } from '@shared/entities/notifier';
import { filterSearch } from '@shared/devices/device-filter';
import type { PastAlert } from '@shared/devices/device-state';
import { notify } from '../../events/notify';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import { TEST_MESSAGE } from './delivery/message';
import type { AlertParts } from './parts';
import { replayHistory } from './replay-history';
import { sendMessage } from './delivery/send-message';

/** Tells pages that a silence has begun or ended, and notifiers of what it no longer holds back. */
export function followSilence({ services, alerts }: AlertParts, silence: Silence): void {
  alerts.tellTheRest();
  notify(services, 'alerts', 'update', `silence.${silence.id}`, JSON.stringify(silence));
}

export function addAlertRoutes(context: FeatureContext, parts: AlertParts): void {
  const { rules, notifiers, ledger, alerts, past, silences, outbox, courier } = parts;
  const { devices, filtering, names, forAlerts } = parts.devices;
  const { events, clock, redactor } = context.services;
  context.serve(rules);
  context.serve(notifiers);

  context.route('POST notifiers/:id/test', async ({ param, signal }) => {
    const notifier = notifiers.require(param('id'));
    if (acts(notifier)) throw badRequest(`A ${notifier.type} has no test message. Try it on a simulated device.`);
    const remark = await sendMessage(notifier, randomUUID(), TEST_MESSAGE, signal).catch(messageOf);
    if (remark !== undefined) throw new AppError(424, 'not_delivered', redactor.text(remark));
  });

  context.route('GET fleet/past-alerts', async ({ query }) => {
    const { device, to = Infinity, limit } = query;
    const uid = device && devices.require(device).uid;
    const among = filterSearch(query) ? new Set(filtering.matching(query).map((each) => each.uid)) : undefined;
    const isWanted = (each: string) => (!uid || each === uid) && (among?.has(each) ?? true);
    const open = alerts.allShown().filter((alert) => alert.since <= to && isWanted(names.uidOf(alert.device)));
    const cleared = (await past.find({ ...query, uid }, isWanted)).map(({ uid: own, ...alert }): PastAlert => ({
      device: names.nameOf(own),
      ...alert,
    }));
    return [...open, ...cleared].sort((a, b) => b.since - a.since).slice(0, limit);
  });
  const layouts = () => [...new Set(devices.all().map((device) => forAlerts.layoutOf(device).subsystems))];
  context.route('GET fleet/alerts/actions', () =>
    layouts()
      .flat()
      .flatMap(({ name, actions }) => actions.map((action) => ({ subsystem: name, action: action.name }))),
  );
  context.route('GET fleet/alerts/readings', () => {
    const choices = layouts()
      .flatMap(readingChoicesOf)
      .map((each) => [`${each.endpoint}#${each.field}`, each] as const);
    return [...new Map(choices).values()].sort((a, b) => a.title.localeCompare(b.title));
  });
  context.route('POST fleet/alerts/replay', ({ body, signal }) => replayHistory(parts, body, signal));
  context.route('POST fleet/alerts/acknowledge', ({ body: { device, kind, simulated }, actor }) =>
    alerts.acknowledge(devices.require(device).uid!, kind, simulated, actor),
  );

  context.route('GET fleet/silences', () => silences.list());
  context.route('POST fleet/silences', async ({ body: { device, rule, site, seconds }, actor }) => {
    const silence = silences.add({
      uid: device && devices.require(device).uid,
      rule: rule && rules.require(rule).name,
      site: site && filtering.siteNamed(site).name,
      until: Math.round(clock.now() + seconds * 1000),
      user: actor.user,
    });
    events.record(`alerts/silenced/${silence.id}`, actor, { ...silence });
    followSilence(parts, silence);
    await ledger.save();
    return silence;
  });
  context.route('POST fleet/silences/:id/delete', async ({ param, actor }) => {
    const silence = silences.remove(param('id'));
    events.record(`alerts/unsilenced/${silence.id}`, actor, { ...silence });
    followSilence(parts, silence);
    await ledger.save();
    return deletedReply();
  });

  context.route('GET fleet/deliveries', () => courier.list());
  context.route('POST fleet/deliveries/:id/retry', async ({ param }) => {
    outbox.retry(courier.require(param('id')));
    await ledger.save();
  });
  context.route('POST fleet/deliveries/:id/discard', async ({ param, actor }) => {
    outbox.end(courier.require(param('id')), 'discarded', `Discarded by ${actor.user}.`);
    await ledger.save();
  });
}
