import { Button, Group } from '@mantine/core';
import { IconArrowBackUp, IconArrowForwardUp, IconCode } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { messageOf } from '@shared/api/errors';
import { EmptyState } from '../../../ui/empty-state';
import { IconButton } from '../../../ui/icon-button';
import classes from './structure.module.css';
import type { useStructure } from './structured-editing';

interface Props<T> {
  editing: ReturnType<typeof useStructure<T>>;
  showCode(): void;
  children(structure: T): ReactNode;
}

export function StructureFrame<T>({
  editing: { structure, error, undo, redo, onKeyDown },
  showCode,
  children,
}: Props<T>) {
  if (structure === undefined) {
    return (
      <EmptyState icon={IconCode} title="This file has a syntax error" hint={messageOf(error)}>
        <Button onClick={showCode}>Mend it in the code view</Button>
      </EmptyState>
    );
  }
  return (
    <div className={classes.frame} tabIndex={-1} onKeyDown={onKeyDown}>
      {children(structure)}
      <Group gap={2} className={classes.history}>
        <IconButton label="Undo" icon={IconArrowBackUp} disabled={!undo} onClick={undo} />
        <IconButton label="Redo" icon={IconArrowForwardUp} disabled={!redo} onClick={redo} />
      </Group>
    </div>
  );
}
