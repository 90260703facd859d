import { useMemo } from 'react';
import { EVIDENCE_TYPES, type WorkEntry } from '@shared/entities/work-entry';
import { hasPassed, type OrderView, type StepView } from '@shared/work-orders/progress';
import { EVIDENCE_LABELS, stepHints, stepTitle } from '@shared/work-orders/wording';
import { plural } from '../../../ui/format';
import { timeWriter, zoneOf } from '../use-order';
import { EntryTable } from './entry-table';
import classes from './report.module.css';

function verdictOf({ state, simulated }: StepView): string {
  if (state === 'done') return simulated ? 'Done, on simulated evidence' : 'Done';
  return state === 'byHand' ? 'Done by hand' : 'Open';
}

function whatIsMissing({ kind, evidence, problem }: StepView): string {
  if (problem) return problem;
  if (!evidence) return `No ${kind} yet.`;
  const missing = EVIDENCE_TYPES.filter((type) => type in evidence && !hasPassed(evidence[type]));
  return `Not seen: ${missing.map((type) => EVIDENCE_LABELS[type].toLowerCase()).join(', ')}.`;
}

const formerTitle = ({ stepKind = 'tick', device, stepText }: WorkEntry) =>
  stepTitle({ kind: stepKind, device, text: stepText });

/** Plain elements in the colour of their text, so that it prints the same from a dark page. */
export function VisitReport({ view, madeAt }: { view: OrderView; madeAt: number }) {
  const { order, steps, general, former, withdrawn, timeZone } = view;
  const time = useMemo(() => timeWriter(timeZone), [timeZone]);
  const entries = [...steps.flatMap((step) => step.entries), ...general, ...former];
  const times = entries.map(({ at }) => at).toSorted();
  const distinct = (field: 'user' | 'computer') => [...new Set(entries.map((entry) => entry[field]))].join(', ');
  const count = (test: (step: StepView) => boolean, what: string) =>
    steps.some(test) ? `, ${steps.filter(test).length} ${what}` : '';
  const facts = {
    Site: order.site,
    Ordered: `${time(order.created)} by ${order.author}`,
    'Worked on': times.length > 0 ? `${time(times[0]!)} to ${time(times.at(-1)!)}` : 'Nothing has been recorded yet',
    ...(entries.length > 0 && { By: `${distinct('user')}, on ${distinct('computer')}` }),
    Result:
      `${order.stepsDone} of ${plural(steps.length, 'step')} done` +
      count(({ state }) => state === 'byHand', 'by hand') +
      count(({ state, simulated }) => state === 'done' && simulated, 'on simulated evidence') +
      (order.closed ? '. The order is closed' : ''),
    'As of': `${time(new Date(madeAt).toISOString())}. All times are in ${zoneOf(timeZone)}`,
  };
  const table = (shown: WorkEntry[], step?: StepView) => (
    <EntryTable entries={shown} step={step} withdrawn={withdrawn} time={time} />
  );

  return (
    <article className={classes.report}>
      <h2>Visit report: {order.title}</h2>
      <dl>
        {Object.entries(facts).map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {order.instructions && <p className={classes.typed}>{order.instructions}</p>}
      {entries.some(({ simulated }) => simulated) && (
        <p className={classes.notice}>
          What is marked Simulated came from a simulated board, a twin or a virtual device, and shows nothing about a
          physical board.
        </p>
      )}

      <section aria-label="Still open">
        <h3>Still open</h3>
        {order.stepsDone === steps.length && <p>Nothing.</p>}
        {steps.map(
          (step, at) =>
            step.state === 'open' && (
              <p key={step.id} className={classes.typed}>
                <b>
                  {at + 1}. {stepTitle(step)}
                </b>{' '}
                · {whatIsMissing(step)}
              </p>
            ),
        )}
      </section>

      <h3>Steps</h3>
      {steps.map((step, at) => (
        <section key={step.id} className={classes.step}>
          <header>
            <h4>
              {at + 1}. {stepTitle(step)}
            </h4>
            <b>{verdictOf(step)}</b>
          </header>
          {stepHints(step).length > 0 && <p>{stepHints(step).join(' · ')}</p>}
          {table(step.entries, step)}
        </section>
      ))}

      {general.length > 0 && <h3>The whole visit</h3>}
      {table(general)}

      {former.length > 0 && <h3>Steps that were removed or changed</h3>}
      {[...new Set(former.map(formerTitle))].map((title) => (
        <section key={title} className={classes.step}>
          <header>
            <h4>{title}</h4>
          </header>
          {table(former.filter((entry) => formerTitle(entry) === title))}
        </section>
      ))}
    </article>
  );
}
