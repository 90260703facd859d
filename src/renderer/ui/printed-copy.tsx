import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import classes from './printed-copy.module.css';

/** While it is mounted, the printer gets this in place of the page. A dialog scrolls, and cannot run over pages. */
export function PrintedCopy({ padding = '10mm', children }: { padding?: string; children: ReactNode }) {
  return createPortal(
    <div className={classes.printed} style={{ padding }}>
      {children}
    </div>,
    document.body,
  );
}
