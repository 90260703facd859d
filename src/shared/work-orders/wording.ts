import type { EvidenceType, WorkEntry } from '../entities/work-entry';
import { isDeviceStep, type Step } from '../entities/work-order';

export function stepTitle({ kind, device, text = '' }: Pick<Step, 'kind' | 'device' | 'text'>): string {
  if (kind === 'install') return `Install ${device}`;
  if (kind === 'replace') return `Replace the board of ${device}`;
  return kind === 'update' ? `Update ${device}` : text;
}

export const EVIDENCE_LABELS: Record<EvidenceType, string> = {
  flash: 'Flash verified',
  online: 'Online at the right version',
  checks: 'Checks passed',
};

const withUnit = (value: number, unit?: string) => `${value}${unit ? ` ${unit}` : ''}`;

function rangeText({ min, max, unit }: Step): string | undefined {
  if (min === undefined) return max === undefined ? undefined : `at most ${withUnit(max, unit)}`;
  return max === undefined ? `at least ${withUnit(min, unit)}` : `${min} to ${withUnit(max, unit)}`;
}

/** The lines under a step's title. */
export function stepHints(step: Step & { here?: { location?: string } }): string[] {
  const range = rangeText(step);
  return [
    isDeviceStep(step) && step.text,
    step.here?.location && `Where: ${step.here.location}`,
    range && `Expected: ${range}`,
    step.addedBy && `A spare, added by ${step.addedBy}`,
  ].flatMap((hint) => hint || []);
}

/** What happened, in a few words. The entry's `text` is not in it. */
export function entryTitle({ type, outcome, via, value = 0, unit }: WorkEntry): string {
  if (type === 'flash' && outcome === 'passed' && via === 'ota') return 'Updated over the air';
  if (type === 'flash' && outcome !== 'passed') return outcome === 'failed' ? 'Flash failed' : 'Flash not counted';
  if (type === 'checks' && outcome !== 'passed') return 'Checks not passed';
  const byPerson = {
    tick: 'Ticked',
    note: 'Note',
    reading: `Read ${withUnit(value, unit)}`,
    photo: 'Photo',
    byHand: 'Marked as done by hand',
    notDone: 'Marked as not done',
  };
  return { ...EVIDENCE_LABELS, ...byPerson }[type];
}

/** The board and the firmware that a piece of evidence is about. */
export const entryFacts = ({ mac, replaces, version }: WorkEntry) =>
  [mac && `board ${mac}`, replaces && `in place of ${replaces.join(', ')}`, version && `version ${version}`]
    .filter(Boolean)
    .join(', ');
