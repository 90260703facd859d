import type { SubsystemMonitor } from '@shared/definitions/subsystem';
import type { Changes } from '@shared/telemetry/telemetry';
import { shownReading } from '@shared/profile/readings';
import { formatDate } from '../../../ui/format';
import { SectionCard } from '../../../ui/section-card';
import classes from '../devices.module.css';

/** The history of a state that no chart can show, newest first. */
export function ChangeList({
  title,
  monitor,
  changes,
}: {
  title: string;
  monitor: SubsystemMonitor;
  changes: Changes[string];
}) {
  const shown = changes
    .map(({ at, text }) => ({ at, text: shownReading(monitor, text) }))
    // One payload may carry several monitors' values, of which another has changed.
    .filter(({ text }, at, all) => monitor.waitsForEvent || text !== all[at - 1]?.text);
  return (
    <SectionCard title={title} flush>
      <ol className={classes.changes} tabIndex={0} aria-label={`Changes of ${title}`}>
        {shown.toReversed().map(({ at, text }, index) => (
          <li key={`${at} ${index}`}>
            <span>{text || '–'}</span>
            <time dateTime={new Date(at).toISOString()}>{formatDate(at)}</time>
          </li>
        ))}
      </ol>
    </SectionCard>
  );
}
