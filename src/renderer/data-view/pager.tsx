import { Group, NativeSelect, Pagination, Text } from '@mantine/core';
import { useEffect } from 'react';
import { formatCount } from '../ui/format';
import classes from './data-view.module.css';
import { PAGE_SIZES, type ListParams } from './use-list-params';

export function Pager({ total, list: { query, change } }: { total: number; list: ListParams }) {
  const { page, itemsPerPage } = query;
  const pages = Math.ceil(total / itemsPerPage);
  // The last page goes away when its items are deleted.
  useEffect(() => {
    if (page > 0 && page >= pages) change({ page: Math.max(0, pages - 1) || undefined }, { replace: true });
  }, [page, pages, change]);
  if (total === 0) return null;

  return (
    <div className={classes.pager}>
      <Group gap="sm" wrap="nowrap">
        <Text size="sm" c="dimmed">
          {formatCount(Math.min(total, page * itemsPerPage + 1))}–
          {formatCount(Math.min(total, (page + 1) * itemsPerPage))} of {formatCount(total)}
        </Text>
        <NativeSelect
          size="xs"
          aria-label="Items per page"
          data={[...new Set([...PAGE_SIZES, itemsPerPage])].map((size) => ({
            value: String(size),
            label: `${size} per page`,
          }))}
          value={itemsPerPage}
          onChange={(event) => change({ itemsPerPage: event.currentTarget.value, page: undefined })}
        />
      </Group>
      <Pagination
        size="sm"
        hideWithOnePage
        total={pages}
        value={page + 1}
        onChange={(shown) => change({ page: shown - 1 || undefined })}
        getItemProps={(shown) => ({ 'aria-label': `Page ${shown}` })}
        getControlProps={(control) => ({ 'aria-label': `${control} page` })}
      />
    </div>
  );
}
