import { Checkbox, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useState } from 'react';
import { labelOf } from '@shared/entities/description';
import { shownAt } from '@shared/records/search';
import { ValueSummary } from '../form/value-summary';
import { nameOf, type Column, type ItemsProps, type Row } from './data-view-options';
import classes from './data-view.module.css';
import { opensOnClick, toggled } from './item-clicks';
import type { ListParams } from './use-list-params';

const ROW_HEIGHT = 40;

interface Props<T> extends ItemsProps<T> {
  columns: Column<T>[];
  list: ListParams;
}

/**
 * Draws only the rows in and near view, so a page of a thousand costs what a page of fifty does.
 * mantine-datatable draws them all: see docs/libraries.md.
 */
export function ItemTable<T extends Row>({ items, columns, entity, list, selection, onOpen, controls }: Props<T>) {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const rows = virtual.getVirtualItems();
  const { orderBy, orderDirection } = list.query;
  const fieldOf = ({ field }: Column<T>) =>
    entity.schema.properties?.[field] ?? (field === 'created' ? { format: 'date-time' } : undefined);
  const Arrow = orderDirection === 'asc' ? IconArrowUp : IconArrowDown;
  const selected = items.filter(({ id }) => selection?.ids.has(id)).length;
  const spacer = (height: number) => height > 0 && <tr aria-hidden style={{ height }} />;

  return (
    <div ref={setScroller} className={classes.scroller}>
      <table className={classes.table} aria-rowcount={items.length + 1}>
        <thead>
          <tr>
            {selection && (
              <th className={classes.tick}>
                <Checkbox
                  size="xs"
                  aria-label="Select all"
                  checked={selected === items.length}
                  indeterminate={selected > 0 && selected < items.length}
                  onChange={() => selection.set(new Set(selected === items.length ? [] : items.map(({ id }) => id)))}
                />
              </th>
            )}
            {columns.map((column) => {
              const { field, width, sortable = true } = column;
              const label = column.label ?? labelOf(field, fieldOf(column));
              const sorted = orderBy === field;
              const sort = () =>
                list.change({
                  orderBy: field,
                  orderDirection: sorted && orderDirection === 'asc' ? 'desc' : 'asc',
                  page: undefined,
                });
              return (
                <th key={field} style={{ width }} aria-sort={sorted ? `${orderDirection}ending` : undefined}>
                  {sortable ? (
                    <UnstyledButton className={classes.sort} onClick={sort}>
                      {label}
                      {sorted && <Arrow size={12} />}
                    </UnstyledButton>
                  ) : (
                    label
                  )}
                </th>
              );
            })}
            <th className={classes.controls}>
              <VisuallyHidden>Actions</VisuallyHidden>
            </th>
          </tr>
        </thead>
        <tbody>
          {spacer(rows[0]?.start ?? 0)}
          {rows.map(({ index }) => {
            const item = items[index]!;
            return (
              <tr
                key={item.id}
                aria-rowindex={index + 2}
                data-selected={selection?.ids.has(item.id) || undefined}
                {...opensOnClick(() => onOpen(item))}
              >
                {selection && (
                  <td className={classes.tick} data-inert>
                    <Checkbox
                      size="xs"
                      aria-label={`Select ${nameOf(item, entity)}`}
                      checked={selection.ids.has(item.id)}
                      onChange={() => selection.set(toggled(selection.ids, item.id))}
                    />
                  </td>
                )}
                {columns.map((column) => (
                  <td key={column.field}>
                    <div className={classes.cell}>
                      {column.render ? (
                        column.render(item)
                      ) : (
                        <ValueSummary value={shownAt(item, column.field)} schema={fieldOf(column)} />
                      )}
                    </div>
                  </td>
                ))}
                <td className={classes.controls} data-inert>
                  {controls(item)}
                </td>
              </tr>
            );
          })}
          {spacer(virtual.getTotalSize() - (rows.at(-1)?.end ?? 0))}
        </tbody>
      </table>
    </div>
  );
}
