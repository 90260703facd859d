import { watchesReading, type Condition, type Watched } from '../entities/alert-rule';
import { isNan, isSame, readingOfText, type Reading } from './reading';

/** A rule as the evaluator reads it. Every one has every field, which keeps the loop over them quick. */
export interface Rule {
  name: string;
  condition: Condition;
  /** Its endpoint and key. Empty for a condition of the whole device. */
  source: string;
  /** NaN where there is no limit, since no number is above or below that. */
  above: number;
  below: number;
  equals: Reading;
  hysteresis: number;
  times: number;
  forMs: number;
}

/** One value that rules watch: an endpoint's payload, or one key of it. */
export interface Source {
  key: string;
  endpoint: string;
  field?: string;
  rules: Rule[];
  /** A number from `lowest` to `highest` that is not in `equals` meets none of them, so they need not be tried one by one. */
  lowest: number;
  highest: number;
  equals: Set<number | undefined>;
  /** The least time after which one on a silence or an unchanged value fires. */
  soonestMs: number;
}

function addTo(source: Source, rule: Rule): void {
  source.rules.push(rule);
  if (rule.condition === 'equal') source.equals.add(rule.equals.number);
  else if (rule.condition !== 'limit') source.soonestMs = Math.min(source.soonestMs, rule.forMs);
  else {
    if (rule.above < source.highest) source.highest = rule.above;
    if (rule.below > source.lowest) source.lowest = rule.below;
  }
}

export const meetsNone = ({ lowest, highest, equals }: Source, { number }: Reading) =>
  number !== undefined && number >= lowest && number <= highest && !equals.has(number);

/** The rules that cover a device, by what sets them off. Devices that the same rules cover share one. */
export class RuleSet {
  readonly byName = new Map<string, Rule>();
  readonly byEndpoint = new Map<string, Source[]>();
  /** Those that a silence sets off, and so must be timed before anything is heard. */
  readonly awaited = new Set<Source>();
  readonly onState: Rule[] = [];
  readonly onReboots: Rule[] = [];

  constructor(rules: readonly (Watched & { name: string })[]) {
    for (const { name, condition, endpoint = '', field, forSeconds, hysteresis, ...rest } of rules) {
      const { above = NaN, below = NaN, equals = '', times = 1 } = rest;
      const key = watchesReading(condition) ? `${endpoint}#${field ?? ''}` : '';
      const forMs = Math.round(forSeconds * 1000);
      const rule: Rule = {
        name,
        condition,
        source: key,
        above,
        below,
        equals: readingOfText(equals),
        hysteresis,
        times,
        forMs,
      };
      this.byName.set(name, rule);
      if (!key) {
        (condition === 'rebooting' ? this.onReboots : this.onState).push(rule);
        continue;
      }
      const sources = this.byEndpoint.get(endpoint) ?? [];
      const limits = { lowest: -Infinity, highest: Infinity, equals: new Set<number>(), soonestMs: Infinity };
      const source = sources.find((each) => each.key === key) ?? { key, endpoint, field, rules: [], ...limits };
      if (source.rules.length === 0) this.byEndpoint.set(endpoint, [...sources, source]);
      addTo(source, rule);
      if (condition === 'silent') this.awaited.add(source);
    }
  }
}

/** Rules that differ in this watch different things, so an alert of the one says nothing of the other. */
export const subjectOf = ({ condition, source }: Pick<Rule, 'condition' | 'source'>) => `${condition} ${source}`;

/** Whether the reading meets a rule on a limit or on being equal. Undefined if it does not tell. */
export function meetsRule(rule: Rule, reading: Reading, isFiring: boolean): boolean | undefined {
  if (rule.condition === 'equal') return isSame(reading, rule.equals) || (isNan(reading) ? undefined : false);
  const { number } = reading;
  if (number === undefined) return undefined;
  const margin = isFiring ? rule.hysteresis : 0;
  const isAbove = number > rule.above - margin;
  const isBelow = number < rule.below + margin;
  return rule.above < rule.below ? isAbove && isBelow : isAbove || isBelow;
}
