import { z } from 'zod';

export const MAX_CHECKS = 100;
export const MAX_STEPS = 200;

const endpoint = z
  .string()
  .trim()
  .min(1, 'Required')
  .max(200)
  .regex(/^[^+#]*$/, 'Must not hold + or #');
const value = z.union([z.string().max(2000), z.number(), z.boolean()]);
const seconds = z.number().min(0).max(600);

const stepSchema = z.discriminatedUnion('do', [
  z.strictObject({
    do: z.literal('set'),
    endpoint,
    value,
    /** What the operator is asked to do on a real board. */
    ask: z.string().max(200).optional(),
  }),
  z.strictObject({ do: z.literal('send'), endpoint, value }),
  z.strictObject({ do: z.literal('wait'), seconds }),
  z.strictObject({ do: z.literal('expect'), endpoint, value, seconds: seconds.default(5) }),
]);

export const checkSchema = z.strictObject({
  name: z.string().trim().min(1, 'Required').max(100),
  /** It needs what no hand can do to a board, such as an exact current. */
  twinOnly: z.boolean().optional(),
  steps: z.array(stepSchema).min(1, 'A check needs a step').max(MAX_STEPS),
});

export type CheckStep = z.output<typeof stepSchema>;
export type Check = z.output<typeof checkSchema>;

export type Outcome = 'waiting' | 'running' | 'passed' | 'failed' | 'skipped';

export interface CheckResult {
  name: string;
  state: Outcome;
  seconds: number;
  steps: { text: string; state: Outcome; detail?: string }[];
  /** The twin's last lines, after a failure. */
  log?: string[];
}

/** `broken` is a run that could not start, such as one whose firmware does not compile. */
export interface CheckRun {
  definition: string;
  /** Of the definition, when the run began. */
  revision: number;
  simulated: boolean;
  state: 'building' | 'running' | 'passed' | 'failed' | 'broken' | 'cancelled';
  checks: CheckResult[];
  failure?: { message: string; problems?: { message: string; line?: number; file?: string }[] };
  /** What the operator of a real board is asked to do now. */
  question?: string;
}

export const isChecking = ({ state }: CheckRun) => state === 'building' || state === 'running';

export const payloadOfStep = ({ value }: { value: string | number | boolean }) =>
  typeof value === 'boolean' ? (value ? 'ON' : 'OFF') : String(value);

export function describeStep(step: CheckStep): string {
  if (step.do === 'wait') return `Wait ${step.seconds} s`;
  const value = payloadOfStep(step) || 'nothing';
  if (step.do === 'set') return `Set ${step.endpoint} to ${value}`;
  if (step.do === 'send') return `Send ${value} to ${step.endpoint}`;
  return `Expect ${value} on ${step.endpoint} within ${step.seconds} s`;
}

/** The first step that failed, in words. */
export function failureOf({ steps }: CheckResult): string | undefined {
  const failed = steps.find(({ state }) => state === 'failed');
  return failed && `${failed.text}: ${failed.detail}`;
}

/** For a report: what passed, and each check that did not, by name. */
export function summaryOf(run?: CheckRun): string {
  if (!run || run.state === 'cancelled') return 'Its checks were cut short.';
  const named = (state: Outcome) => run.checks.filter((check) => check.state === state);
  return [
    `${named('passed').length} of ${run.checks.length} checks passed.`,
    ...named('failed').map((check) => `"${check.name}" failed. ${failureOf(check)}`),
    ...named('skipped').map(({ name }) => `"${name}" was not run.`),
  ].join(' ');
}
