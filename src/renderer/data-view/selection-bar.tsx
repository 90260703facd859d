import { Button, CloseButton, Text } from '@mantine/core';
import { formatCount } from '../ui/format';
import { attempt } from '../ui/toasts';
import type { Action } from './data-view-options';
import classes from './data-view.module.css';

export function SelectionBar<T>({ items, actions, onClear }: { items: T[]; actions: Action<T[]>[]; onClear(): void }) {
  if (items.length === 0) return null;
  return (
    <div className={classes.selectionBar} role="toolbar" aria-label="Selection">
      <Text size="sm" fw={500} px={4}>
        {formatCount(items.length)} selected
      </Text>
      {actions.map(
        ({ label, icon: Picture, run, visible }) =>
          (visible?.(items) ?? true) && (
            <Button
              key={label}
              variant="default"
              leftSection={Picture && <Picture size={14} />}
              onClick={() => attempt(() => run(items))}
            >
              {label}
            </Button>
          ),
      )}
      <CloseButton aria-label="Clear the selection" onClick={onClear} />
    </div>
  );
}
