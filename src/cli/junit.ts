import { failureOf, type CheckResult, type CheckRun } from '@shared/checks/check';
import { describeFailure } from '@shared/twins/twin';

/** XML has no way to write most control characters. */
const escaped = (text: string) =>
  text
    .replace(/[^\t\n -\u{d7ff}\u{e000}-\u{fffd}\u{10000}-\u{10ffff}]/gu, '?')
    .replace(/[<>&"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${pairs.join('')}>${content}</${name}>\n`;
}

/** A run that could not start gives each of its checks as an error. */
export function junitReport({ definition, checks, failure }: CheckRun): string {
  function outcomeOf(check: CheckResult): string {
    if (failure) return element('error', { message: describeFailure(failure) });
    if (check.state === 'skipped') return element('skipped', {});
    const message = failureOf(check);
    return message ? element('failure', { message }, escaped(check.log?.join('\n') ?? '')) : '';
  }
  const count = (state: string) => (failure ? 0 : checks.filter((check) => check.state === state).length);
  const cases = checks.map((check) => {
    const steps = check.steps.map(({ state, text, detail = '' }) => `${state}: ${text}. ${detail}`.trim());
    const facts = { classname: definition, name: check.name, time: check.seconds.toFixed(3) };
    return element('testcase', facts, outcomeOf(check) + element('system-out', {}, escaped(steps.join('\n'))));
  });
  const totals = {
    name: `${definition} (simulated)`,
    tests: checks.length,
    failures: count('failed'),
    errors: failure ? checks.length : 0,
    skipped: count('skipped'),
    time: checks.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
  const suite = element('testsuite', totals, `\n${cases.join('')}`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', {}, `\n${suite}`)}`;
}
