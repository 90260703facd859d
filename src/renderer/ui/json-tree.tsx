import { useState } from 'react';
import classes from './json-tree.module.css';

const ENTRIES_SHOWN = 200;

/** Any JSON value as a tree that opens level by level. Closed branches are not drawn. */
export function JsonTree({ value, name, openDepth = 1 }: { value: unknown; name?: string; openDepth?: number }) {
  const [open, setOpen] = useState(openDepth > 0);
  const [shown, setShown] = useState(ENTRIES_SHOWN);
  const label = name !== undefined && <span className={classes.key}>{name}: </span>;
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) {
    return (
      <div className={classes.leaf}>
        {label}
        <span data-type={typeof value}>{JSON.stringify(value)}</span>
      </div>
    );
  }
  return (
    <details
      className={classes.branch}
      open={open}
      onToggle={(event) => {
        event.stopPropagation();
        setOpen(event.currentTarget.open);
      }}
    >
      <summary>
        {label}
        <span className={classes.key}>{Array.isArray(value) ? `[${entries.length}]` : `{${entries.length}}`}</span>
      </summary>
      {open && (
        <div className={classes.children}>
          {entries.slice(0, shown).map(([key, child]) => (
            <JsonTree key={key} name={key} value={child} openDepth={openDepth - 1} />
          ))}
          {entries.length > shown && (
            <button type="button" onClick={() => setShown(shown + ENTRIES_SHOWN)}>
              {entries.length - shown} more
            </button>
          )}
        </div>
      )}
    </details>
  );
}
