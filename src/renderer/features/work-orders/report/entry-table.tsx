import type { WorkEntry } from '@shared/entities/work-entry';
import type { Step } from '@shared/entities/work-order';
import { isInRange } from '@shared/work-orders/progress';
import { entryFacts, entryTitle } from '@shared/work-orders/wording';
import { Photo } from '../steps/photo';
import type { TimeWriter } from '../use-order';
import classes from './report.module.css';

/** When, who and what, for each entry. */
export function EntryTable({
  entries,
  step,
  withdrawn,
  time,
}: {
  entries: WorkEntry[];
  step?: Step;
  withdrawn: string[];
  time: TimeWriter;
}) {
  return entries.map((entry) => {
    const title = entryTitle(entry);
    const isOutside = step && entry.value !== undefined && !isInRange(step, entry.value);
    const facts = isOutside ? 'out of range' : entryFacts(entry);
    return (
      <div key={entry.id} className={classes.entry}>
        <time dateTime={entry.at}>{time(entry.at)}</time>
        <span>{entry.user}</span>
        <div>
          {withdrawn.includes(entry.id) ? (
            <>
              <s>{title}</s> (withdrawn)
            </>
          ) : (
            <b>{title}</b>
          )}
          {facts && `: ${facts}`} {entry.simulated && <span className={classes.simulated}>Simulated</span>}
          {entry.text && <div className={classes.typed}>{entry.text}</div>}
          {entry.photo && <Photo entry={entry} height={260} />}
        </div>
      </div>
    );
  });
}
