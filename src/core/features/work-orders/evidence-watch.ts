import type { FlashRecord } from '@shared/entities/flash';
import { MAX_ENTRY_TEXT, type WorkEntry } from '@shared/entities/work-entry';
import { devicesOfOrder, type Step, type WorkOrder } from '@shared/entities/work-order';
import { decidingEntries, hasPassed, lastWritten } from '@shared/work-orders/progress';
import type { FeatureContext } from '../../feature';
import { sha256Of } from '../../sha256';
import type { OrderBook } from './order-book';
import type { OrderDependencies } from './dependencies';
import { Sightings } from './sightings';

/** Whether a device runs the right version can change with each of these. */
const REVIEWED_AFTER = ['workorders', 'devices', 'devicedefinitions', 'sites'];

const seenFor = (user: string) => ({ user, from: 'system' });

/** The same on each computer, so that one that finds it in its own log and gets it in a kit has it once. */
const entryId = (order: WorkOrder, step: Step, ...source: string[]) =>
  `e${sha256Of(JSON.stringify([order.id, step.id, step.kind, ...source])).slice(0, 24)}`;

/** Records the evidence for steps as it comes: a flash, the device online after it, and its checks. */
export class EvidenceWatch {
  readonly sightings: Sightings;
  /** Logged here since the last review. These are newer than any order, whatever this computer's clock says. */
  private fresh: FlashRecord[] = [];
  private isImporting = false;
  private isDue = false;

  constructor(
    private readonly context: FeatureContext,
    private readonly book: OrderBook,
    private readonly others: OrderDependencies,
  ) {
    const { devices, checks, flashing } = others;
    this.sightings = new Sightings(context, devices, checks, (device) => {
      const orders = book.orders.all().filter((order) => !order.closed && devicesOfOrder(order).includes(device));
      for (const { id } of orders) book.announce(id);
      if (orders.length > 0) this.review();
    });
    context.onDispose(
      flashing.log.onChange(({ kind, item, before }) => {
        const { device = '', result, via } = item;
        if (kind === 'delete' || before?.result === result || !devices.devices.get(device)) return;
        if (result === 'written') this.sightings.noteFlash(device, via);
        if (!this.isImporting && (result === 'written' || result === 'failed')) this.fresh.push(item);
        this.review();
      }),
    );
    context.onDispose(
      context.services.store.onChange(({ entity }) => REVIEWED_AFTER.includes(entity.name) && this.review()),
    );
    if (context.services.listening) this.review();
  }

  /** A kit brings flashes before their entries, so nothing is made of them until all of it is stored. */
  duringImport<T>(work: () => Promise<T>): Promise<T> {
    return this.book.inTurn(() => {
      this.isImporting = true;
      return work().finally(() => (this.isImporting = false));
    });
  }

  private review(): void {
    if (this.isDue) return;
    this.isDue = true;
    this.book
      .inTurn(() => this.reviewAll())
      .catch((err: unknown) => this.context.services.log.error({ err }, 'Could not record evidence for a work order'));
  }

  private async reviewAll(): Promise<void> {
    const fresh = this.fresh.splice(0);
    this.isDue = false;
    const { book, others } = this;
    // Simulated evidence gives way to real, so such a step is still watched.
    const watched = book.orders.all().flatMap((order) =>
      order.steps.flatMap((step) => {
        if (order.closed || !others.devices.devices.get(step.device ?? '')) return [];
        const { state, simulated } = book.stepProgress(order, step);
        return state === 'done' && !simulated ? [] : { order, step };
      }),
    );
    const log = watched.length > 0 ? others.flashing.log.all().filter(({ result }) => result === 'written') : [];
    for (const { order, step } of watched) {
      const own = log.filter(({ device }) => device === step.device);
      const flashes = fresh.filter(({ device }) => device === step.device);
      // Such as that of a spare, which was flashed before its step was added.
      const latest = own.at(-1);
      if (latest && latest.created >= this.watchedSince(order, step)) flashes.push(latest);
      for (const flash of flashes) await this.recordFlash(order, step, flash, own);
      await this.recordWhatFollowed(order, step);
    }
  }

  private watchedSince(order: WorkOrder, step: Step): string {
    const reopened = this.book.entriesOf(order.id, step).findLast(({ type }) => type === 'notDone')?.at ?? '';
    return reopened > order.created ? reopened : order.created;
  }

  /** The bench may not have known the board, where this computer's log does. */
  private boardsBefore(order: WorkOrder, step: Step, flash: FlashRecord, log: FlashRecord[]): string[] {
    const forOrder = new Set([flash.id, ...this.book.entriesOf(order.id, step).map((entry) => entry.flash)]);
    // A trial on a simulated board did not take the real one's place.
    const earlier = log.findLast(
      ({ id, mac, created, simulated }) =>
        mac && (flash.simulated || !simulated) && created < order.created && !forOrder.has(id),
    );
    return [...new Set([...(step.boards ?? []), ...(earlier ? [earlier.mac!] : [])])];
  }

  private async recordFlash(order: WorkOrder, step: Step, flash: FlashRecord, log: FlashRecord[]): Promise<void> {
    const { result, via, mac, simulated, user, error } = flash;
    const id = entryId(order, step, flash.id, result);
    const isReplacement = step.kind === 'replace';
    if (this.book.entries.get(id) || (isReplacement && via === 'ota')) return;
    const firmware = this.others.firmware.library.records.get(flash.firmware);
    const old = isReplacement ? this.boardsBefore(order, step, flash, log) : [];
    const refusal =
      (firmware?.device && firmware.device !== step.device && `That firmware is ${firmware.device}'s.`) ||
      (isReplacement && !mac && 'The board gave no MAC, so it cannot be told from the old one.') ||
      (mac && old.includes(mac) && `${mac} is the board that was to be replaced.`);
    const verdict =
      result === 'failed'
        ? { outcome: 'failed' as const, text: error }
        : refusal
          ? { outcome: 'refused' as const, text: refusal }
          : { outcome: 'passed' as const, replaces: old.length > 0 ? old : undefined };
    const facts = { flash: flash.id, at: flash.created, via, mac, simulated, version: firmware?.configurationVersion };
    await this.book.record(order, step, { id, type: 'flash', ...facts, ...verdict }, seenFor(user));
  }

  private async recordWhatFollowed(order: WorkOrder, step: Step): Promise<void> {
    const { devices, checks } = this.others;
    const entries = decidingEntries(step, this.book.entriesOf(order.id, step));
    const written = lastWritten(entries);
    const device = devices.devices.get(step.device!);
    if (!device || !written || !hasPassed(written)) return;
    const { flash } = written;
    const { sightings, checks: run } = this.sightings.of(device.name);
    const isKnown = (type: WorkEntry['type'], simulated: boolean) =>
      entries.some(
        (entry) => entry.type === type && entry.flash === flash && hasPassed(entry) && (simulated || !entry.simulated),
      );

    const seen = sightings.find(
      ({ version, hasStarted }) =>
        (hasStarted || step.kind !== 'replace') && devices.deployments.isCurrent(device, version),
    );
    if (seen && !isKnown('online', seen.simulated)) {
      const { version, simulated } = seen;
      const facts = { flash, version, simulated, needsChecks: checks.hasBoardChecks(device.name) };
      await this.book.record(order, step, { type: 'online', outcome: 'passed', ...facts }, seenFor(written.user));
    }

    // Checks that passed on other firmware say nothing of this one.
    if (!run || !(seen || isKnown('online', true)) || isKnown('checks', run.simulated)) return;
    const id = entryId(order, step, run.id);
    if (this.book.entries.get(id)) return;
    const facts = { flash, at: run.at, simulated: run.simulated, text: run.summary.slice(0, MAX_ENTRY_TEXT) };
    const outcome = run.passedAll ? 'passed' : 'failed';
    await this.book.record(order, step, { id, type: 'checks', outcome, ...facts }, seenFor(run.user));
  }
}
