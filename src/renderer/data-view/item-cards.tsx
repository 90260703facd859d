import { Checkbox, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { CardGrid } from './card-grid';
import { nameOf, type ItemsProps, type Row } from './data-view-options';
import classes from './data-view.module.css';
import { opensOnClick, toggled } from './item-clicks';

interface Props<T> extends ItemsProps<T> {
  size?: { minWidth: number; height?: number };
  body(item: T): ReactNode;
}

export function ItemCards<T extends Row>({ items, entity, size, body, selection, onOpen, controls }: Props<T>) {
  return (
    <CardGrid items={items} minWidth={size?.minWidth}>
      {(item) => (
        <article
          key={item.id}
          aria-label={nameOf(item, entity)}
          className={classes.card}
          style={{ height: size?.height }}
          data-selected={selection?.ids.has(item.id) || undefined}
          {...opensOnClick(() => onOpen(item))}
        >
          <div className={classes.cardHeader}>
            {selection && (
              <Checkbox
                size="xs"
                aria-label={`Select ${nameOf(item, entity)}`}
                checked={selection.ids.has(item.id)}
                onChange={() => selection.set(toggled(selection.ids, item.id))}
              />
            )}
            <Text fw={600} truncate flex={1}>
              {nameOf(item, entity)}
            </Text>
            {controls(item)}
          </div>
          <div className={classes.cardBody}>{body(item)}</div>
        </article>
      )}
    </CardGrid>
  );
}
