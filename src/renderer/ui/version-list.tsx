import { NavLink } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './version-list.module.css';

interface Props<Id> {
  versions: { id: Id; label: string; description: string }[];
  shown?: Id;
  height?: string;
  onPick(id: NoInfer<Id>): void;
  /** The one that is shown. */
  children: ReactNode;
}

/** Earlier versions of something, beside a view of one of them. */
export function VersionList<Id extends string | number>({
  versions,
  shown,
  height = '62vh',
  onPick,
  children,
}: Props<Id>) {
  return (
    <div className={classes.history} style={{ height }}>
      <div>
        {versions.map(({ id, ...texts }) => (
          <NavLink key={id} component="button" active={id === shown} {...texts} onClick={() => onPick(id)} />
        ))}
      </div>
      <div>{children}</div>
    </div>
  );
}
