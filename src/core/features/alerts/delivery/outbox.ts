import { randomUUID } from 'node:crypto';
import type { DeliveryView } from '@shared/alerts/alert-api';
import { acts, type Notifier } from '@shared/entities/notifier';
import { notify } from '../../../events/notify';
import type { Services } from '../../../feature';
import type { Rows } from '../ledger';
import { messageAbout, type Message, type Notice } from './message';

export interface Delivery extends Pick<
  DeliveryView,
  'id' | 'notifier' | 'state' | 'created' | 'attempts' | 'reason' | 'ended'
> {
  /** Its place in the order. */
  number: number;
  /** Deliveries of one lane go one after another, and no lane waits for another. */
  lane: string;
  /** It is a command or a task, and so must never happen twice. */
  acts: boolean;
  /** More join it until it is first tried. Those of one that was sent are let go, and its title is kept. */
  notices: Notice[];
  /** Where it is not about alerts. */
  message?: Message;
  title?: string;
}

/** Long enough for the devices behind one router to be missed together, and short enough for a single alert. */
const GATHER_MS = 400;
const GROUP_GATHER_MS = 2000;
const MOST_NOTICES = 1000;
const MOST_WAITING = 500;
const MOST_NOTICES_WAITING = 10_000;
const KEPT_ENDED = 200;
/** An action that undoes its own alert, which then comes back, would go on for ever. */
const MOST_ACTIONS = 10;
const ACTIONS_WITHIN_MS = 10 * 60_000;
const ACTOR = { user: 'system', from: 'alerts' };

export const isWaiting = ({ state }: Delivery) => state === 'waiting' || state === 'sending';
export const messageOfDelivery = ({ message, notices }: Delivery) => message ?? messageAbout(notices);
const alertKey = ({ uid, simulated, kind }: Notice) => `${uid} ${simulated} ${kind}`;
const isSameGroup = (a: Notice, b: Notice) => a.event === b.event && a.simulated === b.simulated && a.site === b.site;

/** What waits to be delivered, and what became of the latest others. */
export class Outbox {
  /** The ids that wait in each lane, oldest first. */
  readonly lanes = new Map<string, string[]>();
  /** When each may next be tried, on the steady clock. After a restart, at once. */
  readonly due = new Map<string, number>();
  private readonly ended: string[] = [];
  /** In each lane, the number of the last delivery that tells of an alert. */
  private readonly lastTold = new Map<string, Map<string, number>>();
  private readonly actionTimes = new Map<string, number[]>();
  private lastNumber = 0;
  private hasNews = false;

  constructor(
    private readonly rows: Rows<Delivery>,
    private readonly services: Services,
  ) {
    for (const delivery of [...rows.all.values()].sort((a, b) => a.number - b.number)) {
      this.lastNumber = delivery.number;
      if (isWaiting(delivery)) this.enter(delivery);
      else this.ended.push(delivery.id);
    }
  }

  get(id: string): Delivery | undefined {
    return this.rows.all.get(id);
  }

  all(): Delivery[] {
    return [...this.rows.all.values()];
  }

  /** Answers whether the notifier is to hear of the alert's clearing too. */
  add(notifier: Notifier, notice: Notice): boolean {
    if (acts(notifier)) return this.addAction(notifier, notice);
    const waiting = this.waitingIn(notifier.name);
    const lastTold = this.lastTold.get(notifier.name);
    // News of one alert must not overtake the news before it.
    const after = lastTold?.get(alertKey(notice)) ?? 0;
    const open = waiting.findLast(
      ({ number, attempts, notices }) =>
        number > after &&
        attempts === 0 &&
        notices[0] &&
        isSameGroup(notices[0], notice) &&
        notices.length < MOST_NOTICES,
    );
    if (!open) return Boolean(this.append(notifier, notifier.name, { notices: [notice] }, GATHER_MS));
    this.change(open, { notices: [...open.notices, notice] });
    lastTold!.set(alertKey(notice), open.number);
    const isSeveral = open.notices[0]!.uid !== notice.uid;
    if (isSeveral) this.due.set(open.id, performance.now() + GROUP_GATHER_MS);
    return true;
  }

  addMessage(notifier: Notifier, message: Message): void {
    this.append(notifier, notifier.name, { notices: [], message }, 0);
  }

  change(delivery: Delivery, changes: Partial<Delivery>): Delivery {
    if (!this.hasNews) setTimeout(() => this.announce(), GATHER_MS).unref();
    this.hasNews = true;
    return this.rows.put({ ...delivery, ...changes });
  }

  end(delivery: Delivery, state: Delivery['state'], reason?: string): void {
    const { id, lane, notifier } = delivery;
    const { title } = messageOfDelivery(delivery);
    const mayRetry = state === 'failed' || state === 'unknown';
    this.change(delivery, {
      state,
      reason,
      title,
      ended: Date.now(),
      ...(!mayRetry && { notices: [], message: undefined }),
    });
    if (mayRetry) this.services.events.record(`alerts/undelivered/${notifier}`, ACTOR, { id, title, reason });
    const rest = this.lanes.get(lane)?.filter((each) => each !== id) ?? [];
    if (rest.length > 0) this.lanes.set(lane, rest);
    else for (const map of [this.lanes, this.lastTold]) map.delete(lane);
    this.due.delete(id);
    if (!this.ended.includes(id)) this.ended.push(id);
    for (const old of this.ended.splice(0, this.ended.length - KEPT_ENDED)) this.rows.drop(old);
  }

  /** One that has failed goes to the back of its lane, with its id. One that waits is held up by the first, so that is tried. */
  retry(delivery: Delivery): void {
    if (!isWaiting(delivery)) {
      this.ended.splice(this.ended.indexOf(delivery.id), 1);
      const anew = { number: ++this.lastNumber, created: Date.now(), attempts: 1, ended: undefined };
      this.enter(this.change(delivery, { ...anew, state: 'waiting' }));
    }
    for (const id of this.lanes.get(delivery.lane)!) this.due.delete(id);
  }

  /** For a notifier that has been changed, which may have mended it. */
  hurry(notifier: string): void {
    for (const delivery of this.all())
      if (delivery.notifier === notifier && delivery.attempts > 0) this.due.delete(delivery.id);
  }

  onClockJump(byMs: number): void {
    for (const delivery of this.all().filter(isWaiting)) this.change(delivery, { created: delivery.created + byMs });
  }

  private addAction(notifier: Notifier, notice: Notice): boolean {
    const lane = `${notifier.name}\n${notice.uid}`;
    if (notice.event === 'cleared') {
      const unsent = this.waitingIn(lane).find(
        ({ state, notices: [own] }) =>
          state === 'waiting' && own!.event === 'firing' && alertKey(own!) === alertKey(notice),
      );
      if (notifier.type !== 'command') return false;
      if (unsent) this.end(unsent, 'skipped', 'The alert cleared before the command could be sent.');
      else if (notifier.valueOnClear !== undefined) this.append(notifier, lane, { notices: [notice] }, 0);
      return false;
    }
    const now = performance.now();
    const recent = this.actionTimes.get(lane)?.filter((time) => time > now - ACTIONS_WITHIN_MS) ?? [];
    const isLooping = recent.length >= MOST_ACTIONS;
    // Those that are held back count too, so a device that keeps flapping stays held.
    this.actionTimes.set(lane, [...recent, now].slice(-MOST_ACTIONS));
    const delivery = this.append(notifier, lane, { notices: [notice] }, 0);
    if (isLooping)
      this.end(delivery, 'failed', `Held back: ${notice.device} has set it off ${MOST_ACTIONS} times in 10 minutes.`);
    return !isLooping;
  }

  private append(
    notifier: Notifier,
    lane: string,
    content: Pick<Delivery, 'notices' | 'message'>,
    waitMs: number,
  ): Delivery {
    const stamp = { id: randomUUID(), number: ++this.lastNumber, created: Date.now(), attempts: 0 };
    const delivery = this.change(
      { ...stamp, ...content, notifier: notifier.name, lane, acts: acts(notifier), state: 'waiting' },
      {},
    );
    this.enter(delivery);
    this.due.set(delivery.id, performance.now() + waitMs);
    this.makeRoom(lane);
    return delivery;
  }

  /** The oldest go, since the newest tell how things stand. */
  private makeRoom(lane: string): void {
    const waiting = this.waitingIn(lane);
    let [count, notices] = [waiting.length, waiting.reduce((sum, each) => sum + each.notices.length, 0)];
    for (const oldest of waiting.filter(({ state }) => state === 'waiting')) {
      if (count <= MOST_WAITING && notices <= MOST_NOTICES_WAITING) return;
      [count, notices] = [count - 1, notices - oldest.notices.length];
      const reason = 'Too much was waiting for this notifier, and this was the oldest.';
      this.services.events.record(`alerts/undelivered/${oldest.notifier}`, ACTOR, { id: oldest.id, reason });
      this.end(oldest, 'discarded', reason);
    }
  }

  private announce(): void {
    this.hasNews = false;
    notify(this.services, 'alert-deliveries', 'update', 'all');
  }

  private enter({ id, lane, number, notices }: Delivery): void {
    this.lanes.set(lane, [...(this.lanes.get(lane) ?? []), id]);
    const lastTold = this.lastTold.get(lane) ?? new Map<string, number>();
    for (const notice of notices) lastTold.set(alertKey(notice), number);
    this.lastTold.set(lane, lastTold);
  }

  private waitingIn(lane: string): Delivery[] {
    return this.lanes.get(lane)?.map((id) => this.rows.all.get(id)!) ?? [];
  }
}
