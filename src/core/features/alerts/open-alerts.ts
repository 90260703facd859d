import { notFound } from '@shared/api/errors';
import type { ChangeKind } from '@shared/broker/topics';
import type { AlertRuleFields } from '@shared/entities/alert-rule';
import { acts, type NotifierFields } from '@shared/entities/notifier';
import type { Alert } from '@shared/devices/device-state';
import { notify } from '../../events/notify';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import type { AlertLedger, Rows } from './ledger';
import type { Notice } from './delivery/message';
import type { Outbox } from './delivery/outbox';
import type { PastAlerts } from './past-alerts';
import type { Silences } from './silences';

/** No other event is from here, and none of a user's code can be. */
export const ALERT_ACTOR = { user: 'system', from: 'fleet' };

export interface AlertRow extends Omit<Alert, 'device' | 'silencedUntil'> {
  id: string;
  uid: string;
  /** What its rule watched when it was raised. */
  subject: string;
  /** The value that has not changed. */
  text?: string;
  /** The notifiers that have been given it, and so are owed its clearing. */
  told: string[];
}

interface Parts {
  services: Services;
  devices: DevicesFeature;
  rules: Collection<AlertRuleFields>;
  notifiers: Collection<NotifierFields>;
  ledger: AlertLedger;
  outbox: Outbox;
  past: PastAlerts;
  silences: Silences;
}

export const sideKey = (uid: string, simulated: boolean) => (simulated ? `${uid}/simulated` : uid);
const idOf = (uid: string, simulated: boolean, kind: string) => `${sideKey(uid, simulated)} ${kind}`;

/** The alerts that are firing, and all that follows when one is raised or cleared. */
export class OpenAlerts {
  private readonly rows: Rows<AlertRow>;
  /** The names of the rules that fire, by side: as decided, and as shown once that is on disk. */
  private readonly decided = new Map<string, Set<string>>();
  private readonly shown = new Map<string, Map<string, AlertRow>>();

  constructor(private readonly parts: Parts) {
    this.rows = parts.ledger.rows('alert');
    for (const row of this.rows.all.values()) {
      this.index(row, true);
      this.show(row, true);
    }
  }

  of(uid: string, simulated: boolean): AlertRow[] {
    const kinds = this.decided.get(sideKey(uid, simulated)) ?? [];
    return Array.from(kinds, (kind) => this.rows.all.get(idOf(uid, simulated, kind))!);
  }

  /** Those that have an alert. */
  sides(): { uid: string; simulated: boolean }[] {
    return Array.from(this.decided, ([key, [kind]]) => this.rows.all.get(`${key} ${kind}`)!);
  }

  shownOf(uid: string, simulated: boolean): Alert[] {
    const rows = this.shown.get(sideKey(uid, simulated));
    return rows ? Array.from(rows.values(), (row) => this.viewOf(row)) : [];
  }

  allShown(): Alert[] {
    return [...this.shown.values()].flatMap((rows) => Array.from(rows.values(), (row) => this.viewOf(row)));
  }

  raise(alert: Omit<AlertRow, 'id' | 'told'>, { isNews = true } = {}): void {
    const row = this.tell({ ...alert, id: idOf(alert.uid, alert.simulated, alert.kind), told: [] }, true);
    this.rows.put(row);
    this.index(row, true);
    this.onceSaved(row, true, (view) => isNews && this.announce('create', row.kind, view));
  }

  /** `reason` is given where the device has not recovered. */
  clear(uid: string, simulated: boolean, kind: string, until: number, reason?: string): void {
    const row = this.rows.all.get(idOf(uid, simulated, kind));
    if (!row) return;
    this.rows.drop(row.id);
    this.index(row, false);
    for (const name of row.told) {
      const notifier = this.parts.notifiers.get(name);
      if (notifier) this.parts.outbox.add(notifier, { ...this.noticeOf(row), event: 'cleared', until, reason });
    }
    this.onceSaved(row, false, ({ device }) => {
      this.parts.past.add(row, until);
      this.announce('delete', 'cleared', { device, kind, simulated, reason });
    });
  }

  async acknowledge(uid: string, kind: string, simulated: boolean | undefined, actor: Actor): Promise<void> {
    const sides = simulated === undefined ? [false, true] : [simulated];
    const found = sides.flatMap((side) => this.rows.all.get(idOf(uid, side, kind)) ?? []);
    if (found.length === 0) throw notFound(`The device has no open alert "${kind}". It may have cleared.`);
    const acknowledged = { user: actor.user, at: this.parts.services.clock.now() };
    for (const row of found.filter((each) => !each.acknowledged))
      this.onceSaved(this.rows.put({ ...row, acknowledged }), true, (view) =>
        this.announce('update', 'acknowledged', view, actor),
      );
    await this.parts.ledger.save();
  }

  /** After a silence has ended or a rule has changed: sends each alert to those who have not had it, unless it is in hand. */
  tellTheRest(): void {
    for (const row of this.rows.all.values()) {
      const told = row.acknowledged ? row : this.tell(row, false);
      if (told !== row) this.rows.put(told);
    }
  }

  retime(move: (time: number) => number): void {
    for (const row of this.rows.all.values()) {
      const since = move(row.since);
      if (since !== row.since) this.onceSaved(this.rows.put({ ...row, since }), true);
    }
  }

  /** A command or a task follows only the raising itself. It may be what keeps a tank from overflowing, so no silence holds it. */
  private tell(row: AlertRow, isRaised: boolean): AlertRow {
    const { rules, notifiers, outbox, silences } = this.parts;
    const untold = [...new Set(rules.get(row.kind)?.notifiers)]
      .flatMap((name) => (row.told.includes(name) ? [] : (notifiers.get(name) ?? [])))
      .filter((notifier) => (acts(notifier) ? isRaised : silences.endFor(row) === undefined));
    const told = untold.filter((notifier) => outbox.add(notifier, this.noticeOf(row))).map(({ name }) => name);
    return told.length > 0 ? { ...row, told: [...row.told, ...told] } : row;
  }

  private noticeOf({ uid, kind, message, since, simulated, endpoint }: AlertRow): Notice {
    const { names, devices } = this.parts.devices;
    const device = names.nameOf(uid);
    return {
      event: 'firing',
      uid,
      device,
      site: devices.get(device)?.site || undefined,
      kind,
      message,
      since,
      simulated,
      endpoint,
    };
  }

  private viewOf(row: AlertRow): Alert {
    const { uid, kind, message, since, simulated, endpoint, acknowledged } = row;
    const [device, silencedUntil] = [this.parts.devices.names.nameOf(uid), this.parts.silences.endFor(row)];
    return { device, kind, message, since, simulated, endpoint, acknowledged, silencedUntil };
  }

  /** So that nobody learns of a change that a crash then takes back. On a full disk it is shown all the same. */
  private onceSaved(row: AlertRow, isOpen: boolean, then?: (view: Alert) => unknown): void {
    void this.parts.ledger.save().then(() => {
      this.show(row, isOpen);
      return then?.(this.viewOf(row));
    });
  }

  private announce<A extends Pick<Alert, 'device' | 'kind'>>(
    change: ChangeKind,
    event: string,
    alert: A,
    actor: Actor = ALERT_ACTOR,
  ): void {
    const { services, devices } = this.parts;
    const { device, kind } = alert;
    services.events.record(`alerts/${event}/${device}`, actor, { ...alert });
    notify(services, 'alerts', change, `${device}.${kind}`, JSON.stringify(alert));
    devices.forAlerts.onNews(device);
  }

  private index({ uid, simulated, kind }: AlertRow, isOpen: boolean): void {
    const key = sideKey(uid, simulated);
    const kinds = this.decided.get(key) ?? new Set();
    if (isOpen) this.decided.set(key, kinds.add(kind));
    else if (kinds.delete(kind) && kinds.size === 0) this.decided.delete(key);
  }

  private show(row: AlertRow, isOpen: boolean): void {
    const key = sideKey(row.uid, row.simulated);
    const rows = this.shown.get(key) ?? new Map<string, AlertRow>();
    if (isOpen) this.shown.set(key, rows.set(row.kind, row));
    else if (rows.delete(row.kind) && rows.size === 0) this.shown.delete(key);
  }
}
