import { EVIDENCE_TYPES, type EvidenceType, type WorkEntry } from '../entities/work-entry';
import { isDeviceStep, type Step, type WorkOrder } from '../entities/work-order';
import { entryTitle } from './wording';

/** One flash and what followed it. `checks` is no key where none are needed. */
export type Evidence = Partial<Record<EvidenceType, WorkEntry | null>>;

export interface StepProgress {
  state: 'open' | 'done' | 'byHand';
  /** Some of the evidence shown came from a simulated board, a twin or a virtual device. */
  simulated: boolean;
  evidence?: Evidence;
  /** Why it is open, where more can be said than that nobody has done it. */
  problem?: string;
}

export const ORDER_STATES = ['open', 'done', 'closed'] as const;

export interface OrderTally {
  state: (typeof ORDER_STATES)[number];
  stepsDone: number;
  /** One of the steps that are done rests on simulated evidence. */
  simulated: boolean;
}

export type ListedOrder = WorkOrder & OrderTally;

export interface StepView extends Step, StepProgress {
  entries: WorkEntry[];
  /** The device as this computer has it. Absent if it has none of that name. */
  here?: { site?: string; location?: string; otaEnabled: boolean; wrongVersion?: string };
  /** The job that runs its checks now. */
  checking?: string;
}

/** All that an order's screen and its report show. */
export interface OrderView {
  order: ListedOrder;
  timeZone?: string;
  steps: StepView[];
  /** Notes and photos of the whole visit. */
  general: WorkEntry[];
  /** Recorded for steps that have since been removed or made into others. */
  former: WorkEntry[];
  /** Ids of entries that no longer count. */
  withdrawn: string[];
}

/** What was recorded while the step asked for something else is not its own. */
export const isOfStep = (entry: WorkEntry, { id, kind, device }: Step) =>
  entry.step === id && entry.stepKind === kind && entry.device === device;

export const withdrawnIn = (entries: WorkEntry[]) => entries.flatMap(({ withdraws = [] }) => withdraws);

/** Those of a step's entries that bear on whether it is done. A remark does not, nor does what was withdrawn. */
export function decidingEntries(step: Step, entries: WorkEntry[]): WorkEntry[] {
  const withdrawn = new Set(withdrawnIn(entries));
  const types: string[] = [...(isDeviceStep(step) ? EVIDENCE_TYPES : [step.kind]), 'byHand', 'notDone'];
  return entries.filter((entry) => types.includes(entry.type) && !withdrawn.has(entry.id));
}

export const isInRange = ({ min = -Infinity, max = Infinity }: Step, value: number) => value >= min && value <= max;

export const hasPassed = (entry?: WorkEntry | null) => entry?.outcome === 'passed';
const isComplete = (evidence: Evidence) => Object.values(evidence).every(hasPassed);
const isSimulated = (evidence: Evidence) => Object.values(evidence).some((entry) => entry?.simulated);

/** A flash that failed leaves the board of the flash before it in question, and one that was written does not. */
export const lastWritten = (entries: WorkEntry[]) =>
  entries.findLast(({ type, outcome }) => type === 'flash' && outcome !== 'failed');

function evidenceAfter(flash: WorkEntry | undefined, entries: WorkEntry[], hasChecks: boolean): Evidence {
  const best = (wanted: EvidenceType) => {
    const found = entries.filter((entry) => entry.type === wanted && entry.flash === flash?.flash);
    const passed = found.filter(hasPassed);
    return passed.find(({ simulated }) => !simulated) ?? passed[0] ?? found.at(-1) ?? null;
  };
  const [online, checks] = [best('online'), best('checks')];
  // Checks that a definition gains later do not reopen what was done.
  const needsChecks = hasPassed(checks) || (hasChecks && (online?.needsChecks ?? true));
  return { flash: flash ?? null, online, ...(needsChecks && { checks }) };
}

function deviceProgress(entries: WorkEntry[], hasChecks: boolean): StepProgress {
  const flashes = entries.filter(({ type }) => type === 'flash');
  const complete = flashes.map((flash) => evidenceAfter(flash, entries, hasChecks)).filter(isComplete);
  const done = complete.find((each) => !isSimulated(each)) ?? complete[0];
  const evidence = done ?? evidenceAfter(lastWritten(entries) ?? flashes.at(-1), entries, hasChecks);
  const failure = done ? undefined : Object.values(evidence).find((entry) => entry && !hasPassed(entry));
  const problem = failure ? `${entryTitle(failure)}. ${failure.text ?? ''}`.trim() : undefined;
  return { state: done ? 'done' : 'open', simulated: isSimulated(evidence), evidence, problem };
}

function ownProgress(step: Step, entries: WorkEntry[]): StepProgress {
  const answer = entries.findLast(({ type, unit }) => type === step.kind && unit === step.unit);
  const isOutside = answer?.value !== undefined && !isInRange(step, answer.value);
  const problem = isOutside ? 'The last reading is out of range.' : undefined;
  return { state: answer && !isOutside ? 'done' : 'open', simulated: false, problem };
}

/** `all` are the step's entries, oldest first. `hasChecks` says whether the step's device has checks for a board. */
export function progressOf(step: Step, all: WorkEntry[], hasChecks: boolean): StepProgress {
  const entries = decidingEntries(step, all);
  const progress = isDeviceStep(step) ? deviceProgress(entries, hasChecks) : ownProgress(step, entries);
  if (progress.state === 'done') return progress;
  if (entries.some(({ type }) => type === 'byHand')) return { ...progress, state: 'byHand', problem: undefined };
  const last = entries.at(-1);
  return last?.type === 'notDone' ? { ...progress, problem: `Marked as not done: ${last.text}` } : progress;
}

export function tallyOf({ closed }: WorkOrder, steps: StepProgress[]): OrderTally {
  const done = steps.filter(({ state }) => state !== 'open');
  return {
    state: closed ? 'closed' : done.length === steps.length ? 'done' : 'open',
    stepsDone: done.length,
    simulated: done.some(({ state, simulated }) => state === 'done' && simulated),
  };
}
