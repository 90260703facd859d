import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DeliveryView } from '@shared/alerts/alert-api';
import { AppError, messageOf, notFound } from '@shared/api/errors';
import type { Notifier, NotifierFields } from '@shared/entities/notifier';
import type { Services } from '../../../feature';
import type { Collection } from '../../../store/collection';
import type { AlertEngine } from '../engine';
import type { AlertLedger } from '../ledger';
import { isWaiting, messageOfDelivery, type Delivery, type Outbox } from './outbox';
import { NotSent } from './not-sent';

/** Resolves, perhaps with a remark, once the delivery has been taken. */
export type Carry = (notifier: Notifier, delivery: Delivery, signal: AbortSignal) => Promise<string | void>;

interface Parts {
  services: Services;
  notifiers: Collection<NotifierFields>;
  ledger: AlertLedger;
  outbox: Outbox;
  engine: AlertEngine;
}

const LONGEST_BACK_OFF_MS = 60_000;
const LONGEST_GATHER_MS = 60_000;
/** A refusal may be a server's passing fault, but must not hold up what is behind it for ever. */
const TRIES_WHEN_REFUSED = 5;
/** A command that arrives long after its cause may do harm. */
const ACTION_EXPIRES_MS = 10 * 60_000;
const CLOSING_MS = 2000;
const CUT_SHORT = 'Wirebench stopped while this was under way';

/** Takes what is due out of the outbox, and tries it until it is delivered. */
export class Courier {
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly refusals = new Map<string, number>();
  private readonly closing = new AbortController();

  constructor(private readonly parts: Parts) {
    setMaxListeners(0, this.closing.signal);
  }

  /** A message that was under way in a crash goes again, under the same id. An action never does. */
  recover(): void {
    const { outbox } = this.parts;
    for (const delivery of outbox.all().filter(({ state }) => state === 'sending')) {
      if (delivery.acts) outbox.end(delivery, 'unknown', `${CUT_SHORT}, so it may or may not have happened.`);
      else outbox.change(delivery, { state: 'waiting', reason: `${CUT_SHORT}.` });
    }
  }

  tick(carry: Carry): void {
    const { outbox, notifiers, services } = this.parts;
    // So that a jump of the clock is noticed before any age is judged.
    if (outbox.lanes.size > 0) services.clock.now();
    for (const [lane, ids] of outbox.lanes) {
      if (this.underWay.has(lane)) continue;
      const delivery = this.nextOf(ids.map((id) => outbox.get(id)!));
      if (!delivery) continue;
      const notifier = notifiers.get(delivery.notifier);
      const attempt = this.attempt(delivery, notifier, carry)
        .catch((err: unknown) => services.log.error({ err }, 'Could not deliver an alert'))
        .finally(() => this.underWay.delete(lane));
      this.underWay.set(lane, attempt);
    }
  }

  /** Those that wait, oldest first, then the others, newest first. */
  list(): DeliveryView[] {
    const { outbox } = this.parts;
    const place = (delivery: Delivery) => (isWaiting(delivery) ? -1 / delivery.number : 1 / delivery.number);
    return outbox
      .all()
      .sort((a, b) => place(a) - place(b))
      .map((delivery) => {
        const {
          id,
          notifier,
          state,
          created,
          attempts,
          ended,
          lane,
          title = messageOfDelivery(delivery).title,
        } = delivery;
        const isFirst = outbox.lanes.get(lane)?.[0] === id;
        const untried = isFirst ? 'Waiting for other alerts to go with it.' : 'Behind an earlier delivery.';
        const reason = delivery.reason ?? (state === 'waiting' ? untried : undefined);
        const due = state === 'waiting' && attempts > 0 ? outbox.due.get(id) : undefined;
        const nextAttempt = due && Math.round(Date.now() + due - performance.now());
        return {
          id,
          notifier,
          title,
          state,
          created,
          attempts,
          ended,
          reason,
          nextAttempt,
          mayRetry: mayRetry(delivery),
        };
      });
  }

  /** For a user to retry or discard. */
  require(id: string): Delivery {
    const delivery = this.parts.outbox.get(id);
    if (!delivery) throw notFound(`There is no delivery "${id}"`);
    if (mayRetry(delivery)) return delivery;
    throw new AppError(
      409,
      'not_waiting',
      `This delivery is ${delivery.state === 'sending' ? 'being sent' : delivery.state} already.`,
    );
  }

  /** Gives what is under way a moment, so that an ordinary quit repeats nothing. */
  async close(): Promise<void> {
    const all = Promise.all(this.underWay.values());
    await Promise.race([all, sleep(CLOSING_MS, undefined, { ref: false })]);
    this.closing.abort();
    await all;
  }

  /** The first, unless that is still gathering: then one of other devices may pass it. */
  private nextOf(lane: Delivery[]): Delivery | undefined {
    const passed = new Set<string>();
    for (const delivery of lane) {
      const isDue = (this.parts.outbox.due.get(delivery.id) ?? 0) <= performance.now();
      if (delivery.attempts > 0 || delivery.acts) return isDue ? delivery : undefined;
      const isReady =
        Math.abs(Date.now() - delivery.created) > LONGEST_GATHER_MS || (isDue && !this.awaitsSite(delivery));
      if (isReady && !delivery.notices.some(({ uid }) => passed.has(uid))) return delivery;
      for (const { uid } of delivery.notices) passed.add(uid);
    }
    return undefined;
  }

  private awaitsSite({ notices, created }: Delivery): boolean {
    const { site, event, simulated = false } = notices[0] ?? {};
    if (event !== 'firing') return false;
    const kinds = [...new Set(notices.map(({ kind }) => kind))];
    return this.parts.engine.expectsMore(site, simulated, kinds, created + LONGEST_GATHER_MS);
  }

  private async attempt(waiting: Delivery, notifier: Notifier | undefined, carry: Carry): Promise<void> {
    const { outbox, ledger, services } = this.parts;
    const { id, acts, created, reason: lastReason } = waiting;
    if (!notifier) return outbox.end(waiting, 'discarded', 'Its notifier was deleted.');
    if (acts && Math.abs(Date.now() - created) > ACTION_EXPIRES_MS)
      return outbox.end(waiting, 'failed', `Given up after 10 minutes. ${lastReason ?? ''}`.trim());
    const delivery = outbox.change(waiting, { state: 'sending', attempts: waiting.attempts + 1 });
    try {
      // On a full disk a message still goes, since to hear it twice is better than not at all.
      if (!(await ledger.save()) && acts) throw new NotSent('later', 'It could not be noted on disk first.');
      outbox.end(delivery, 'sent', (await carry(notifier, delivery, this.closing.signal)) ?? undefined);
    } catch (error) {
      if (this.closing.signal.aborted) return;
      const reason = services.redactor.text(messageOf(error)).slice(0, 500);
      const kind = error instanceof NotSent ? error.kind : acts ? 'failed' : 'later';
      const refusals = (this.refusals.get(id) ?? 0) + Number(kind === 'refused');
      if (kind === 'later' || (kind === 'refused' && refusals < TRIES_WHEN_REFUSED)) {
        if (refusals > 0) this.refusals.set(id, refusals);
        outbox.due.set(id, performance.now() + Math.min(LONGEST_BACK_OFF_MS, 500 * 2 ** delivery.attempts));
        return void outbox.change(delivery, { state: 'waiting', reason });
      }
      outbox.end(delivery, kind === 'skipped' ? kind : 'failed', reason);
    }
    this.refusals.delete(id);
    await ledger.save();
  }
}

const mayRetry = ({ state }: Delivery) => ['waiting', 'failed', 'unknown'].includes(state);
