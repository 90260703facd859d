import { watchesReading, type Condition, type Watched } from '../entities/alert-rule';

/** A rule as the evaluator reads it. Every one has every field, which keeps the loop over them quick. */
export interface Rule {
  name: string;
  condition: Condition;
  /** Its endpoint and key. Empty for a condition of the whole device. */
  source: string;
  /** NaN where there is no limit, since no number is above or below that. */
  above: number;
  below: number;
  equals: string;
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
}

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
      const rule: Rule = { name, condition, source: key, above, below, equals, hysteresis, times, forMs };
      this.byName.set(name, rule);
      if (!key) {
        (condition === 'rebooting' ? this.onReboots : this.onState).push(rule);
        continue;
      }
      const sources = this.byEndpoint.get(endpoint) ?? [];
      const source = sources.find((each) => each.key === key) ?? { key, endpoint, field, rules: [] };
      if (source.rules.push(rule) === 1) this.byEndpoint.set(endpoint, [...sources, source]);
      if (condition === 'silent') this.awaited.add(source);
    }
  }
}

/** Rules that differ in this watch different things, so an alert of the one says nothing of the other. */
export const subjectOf = ({ condition, source }: Pick<Rule, 'condition' | 'source'>) => `${condition} ${source}`;
