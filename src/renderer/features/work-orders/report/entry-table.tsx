import type { WorkEntry } from '@shared/entities/work-entry';
import { entryFacts, entryTitle } from '@shared/work-orders/wording';
import { Photo } from '../steps/photo';
import type { TimeWriter } from '../use-order';
import classes from './report.module.css';

/** When, who and what, for each entry. */
export function EntryTable({
  entries,
  withdrawn,
  time,
}: {
  entries: WorkEntry[];
  withdrawn: string[];
  time: TimeWriter;
}) {
  return entries.map((entry) => {
    const title = entryTitle(entry);
    const facts = entryFacts(entry);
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
