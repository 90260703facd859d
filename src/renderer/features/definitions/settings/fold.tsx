import { UnstyledButton } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import classes from './settings.module.css';

interface Props {
  label: string;
  note?: string;
  startsOpen?: boolean;
  /** It stays open while it holds a mistake. */
  hasFault?: boolean;
  before?: ReactNode;
  after?: ReactNode;
  /** Drawn only while it is open: some components have hundreds of settings. */
  children?(): ReactNode;
}

export function Fold({ label, note, startsOpen = false, hasFault, before, after, children }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  if (hasFault && !isOpen) setOpen(true);
  const Chevron = isOpen ? IconChevronDown : IconChevronRight;
  return (
    <div role="group" aria-label={label} className={classes.fold}>
      <div className={classes.foldHeader}>
        {before}
        <UnstyledButton
          className={classes.foldToggle}
          aria-expanded={isOpen && !!children}
          disabled={!children}
          onClick={() => setOpen(!isOpen)}
        >
          {label}
          <span>{note}</span>
          {children && <Chevron size={14} />}
        </UnstyledButton>
        {after}
      </div>
      {isOpen && children && <div className={classes.foldBody}>{children()}</div>}
    </div>
  );
}
