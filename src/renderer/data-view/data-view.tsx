import { Button, Group, Menu } from '@mantine/core';
import { IconDownload, IconPlus, IconSearchOff, IconTrash, IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { fieldNames, type FieldSchema } from '@shared/entities/description';
import { capitalise } from '@shared/text/capitalise';
import { refresh, useListAt } from '../api/queries';
import { SchemaForm } from '../form/schema-form';
import { useAssistantContext } from '../ui/assistant-context';
import { EmptyState } from '../ui/empty-state';
import { JsonTree } from '../ui/json-tree';
import { Remote } from '../ui/remote';
import { Screen } from '../ui/screen';
import { withShownTimes } from '@shared/records/shown-times';
import { useSearchScope } from '../ui/search-scope';
import { attempt } from '../ui/toasts';
import { useIsPhoneWidth } from '../ui/use-window-width';
import { ActionMenu } from './action-menu';
import { AddDialog } from './add-dialog';
import { listEntry } from './assistant-entries';
import {
  nameOf,
  sourceOf,
  type Action,
  type Column,
  type DataViewOptions,
  type ItemsProps,
  type Row,
  type ViewKind,
} from './data-view-options';
import { deleterOf } from './deleter';
import { ExportDialog } from './export-dialog';
import { ImportDialog } from './import-dialog';
import { ItemCards } from './item-cards';
import { ItemDialog } from './item-dialog';
import { ItemTable } from './item-table';
import { Pager } from './pager';
import { withFieldNames } from './search-headings';
import { SelectionBar } from './selection-bar';
import { useListParams } from './use-list-params';
import { useOffered, useRights } from './use-rights';
import { ViewSelector } from './view-selector';

const ALL_VIEWS: ViewKind[] = ['list', 'grid', 'raw'];
const DEFAULT_COLUMN_COUNT = 6;
const DEFAULT_CARD_SIZE = { minWidth: 300 };

const defaultColumns = (schema: FieldSchema) =>
  [
    ...new Set([
      ...fieldNames(schema, (field) => !field.hidden && !field.secret).slice(0, DEFAULT_COLUMN_COUNT),
      'created',
    ]),
  ].map((field) => ({ field }));

/** The generated screen of an entity: list, grid and raw views, with search, paging, forms, deletion, import and export. */
export function DataView<T extends Row>(options: DataViewOptions<T>) {
  const { entity, views = ALL_VIEWS, canDelete = () => true, transfers = ['export', 'import'] } = options;
  const { isAdmin, mayWrite, mayDelete, shown } = useRights(options);
  const source = sourceOf(options);
  const list = useListParams(options.order);
  const columns: Column<T>[] = options.columns ?? defaultColumns(shown(entity.schema));
  const times = columns
    .map(({ field }) => field)
    .filter((field) => field === 'created' || entity.schema.properties?.[field]?.format === 'date-time');
  const query = {
    ...list.query,
    search: withShownTimes(withFieldNames(list.query.search, columns, entity.schema), times),
  };
  const page = useListAt<T>(source, entity.name, query, options.refetchInterval);
  useSearchScope(entity.plural);
  useAssistantContext(listEntry(entity, page.data, list.query.search));

  const extraSmall = useIsPhoneWidth();
  const usableViews = views.filter((kind) => !(extraSmall && options.wideOnlyViews?.includes(kind)));
  const view = usableViews.find((kind) => kind === list.params.get('view')) ?? usableViews[0]!;
  const openId = list.params.get('item');
  const [dialog, setDialog] = useState<'add' | 'export' | 'import'>();
  const [selectedIds, setSelectedIds] = useState(new Set<string>());
  // Only what is on show can be selected, so nothing is deleted unseen.
  const selected = page.data?.items.filter(({ id }) => selectedIds.has(id)) ?? [];

  const remove = deleterOf(options, isAdmin);
  const selectionActions: Action<T[]>[] = useOffered(options.selectionActions);
  if (mayDelete) {
    selectionActions.push({
      label: 'Delete',
      icon: IconTrash,
      run(items) {
        const kept = items.filter((item) => !canDelete(item));
        if (kept.length > 0)
          throw new Error(
            `These cannot be deleted: ${kept.map((item) => nameOf(item, entity)).join(', ')}. Take them out of the selection.`,
          );
        return remove(items);
      },
    });
  }
  const listActions: Action<void>[] = [
    ...(options.listActions ?? []),
    {
      label: 'Import',
      icon: IconUpload,
      run: () => setDialog('import'),
      visible: () => isAdmin && mayWrite && transfers.includes('import'),
    },
    {
      label: 'Export',
      icon: IconDownload,
      run: () => setDialog('export'),
      visible: () => transfers.includes('export'),
    },
  ];

  const shared: Omit<ItemsProps<T>, 'items'> = {
    entity,
    selection: selectionActions.length > 0 ? { ids: selectedIds, set: setSelectedIds } : undefined,
    onOpen: options.onOpen ?? (({ id }) => list.change({ item: id })),
    controls: (item) => (
      <Group gap={4} justify="flex-end" wrap="nowrap">
        {options.itemButtons?.(item)}
        <ActionMenu label={`Actions for ${nameOf(item, entity)}`} target={item} actions={options.itemActions ?? []}>
          {mayDelete && (
            <Menu.Item
              color="red"
              leftSection={<IconTrash size={14} />}
              disabled={!canDelete(item)}
              onClick={() => attempt(() => remove([item]))}
            >
              Delete
            </Menu.Item>
          )}
        </ActionMenu>
      </Group>
    ),
  };
  const cardBody = (item: T) =>
    view === 'raw' ? (
      <JsonTree value={item} />
    ) : (
      (options.card?.(item) ?? <SchemaForm schema={shown(entity.schema)} value={item} mode="preview" />)
    );

  const addButton = mayWrite && !options.hideAdd && (
    <Button leftSection={<IconPlus size={14} />} onClick={options.onAdd ?? (() => setDialog('add'))}>
      Add {entity.singular}
    </Button>
  );
  const nothing = list.query.search ? (
    <EmptyState
      icon={IconSearchOff}
      title={`No ${entity.plural} match`}
      hint="Search for words, or filter with key:value."
    >
      <Button variant="default" onClick={() => list.change({ search: undefined, page: undefined })}>
        Clear the search
      </Button>
    </EmptyState>
  ) : (
    <EmptyState
      title={`No ${entity.plural} yet`}
      hint={options.emptyHint ?? (addButton && `Use “Add ${entity.singular}” to make the first one.`)}
    />
  );

  return (
    <Screen
      fill
      title={options.title ?? capitalise(entity.plural)}
      count={page.data?.total}
      actions={
        <>
          {options.toolbar}
          <ViewSelector
            views={views}
            usable={usableViews}
            current={view}
            onChange={(kind) => list.change({ view: kind })}
          />
          <ActionMenu label="More actions" target={undefined} actions={listActions} />
          {addButton}
        </>
      }
    >
      {options.banner}
      <Remote query={page}>
        {({ items, total }) => (
          <>
            {items.length === 0 ? (
              nothing
            ) : view === 'list' ? (
              <ItemTable key={list.query.page} {...shared} items={items} list={list} columns={columns} />
            ) : (
              <ItemCards
                key={`${view}${list.query.page}`}
                {...shared}
                items={items}
                size={(view === 'grid' && options.cardSize) || DEFAULT_CARD_SIZE}
                body={cardBody}
              />
            )}
            <SelectionBar items={selected} actions={selectionActions} onClear={() => setSelectedIds(new Set())} />
            <Pager total={total} list={list} />
          </>
        )}
      </Remote>
      {openId && <ItemDialog key={openId} {...options} id={openId} onClose={() => list.change({ item: undefined })} />}
      {dialog === 'add' && <AddDialog {...options} onClose={() => setDialog(undefined)} />}
      {dialog === 'export' && (
        <ExportDialog
          entity={entity}
          query={query}
          total={page.data?.total ?? 0}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === 'import' && (
        <ImportDialog
          entity={entity}
          onClose={() => {
            setDialog(undefined);
            void refresh(source);
          }}
        />
      )}
    </Screen>
  );
}
