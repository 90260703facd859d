import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Access } from '@shared/accounts/permissions';
import { titleReader, type EntityDescription, type FieldSchema } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import type { CustomFields } from '../form/form-context';

export interface Row {
  id: string;
}

export type ViewKind = 'list' | 'grid' | 'raw';

export interface Column<T> {
  /** A dotted path into the item: what is shown by default, and what is sorted by. */
  field: string;
  label?: string;
  render?(item: T): ReactNode;
  sortable?: boolean;
  /** In pixels. Columns without one share the rest. */
  width?: number;
}

/** A failure of `run` becomes a toast. */
export interface Action<Target> {
  label: string;
  icon?: Icon;
  /** Who is offered it; by default, all who see the screen. */
  access?: Access;
  run(target: Target): unknown;
  visible?(target: Target): boolean;
}

export interface ItemFormOptions<T> {
  /** In place of the entity's schema. */
  schema?(mode: 'view' | 'edit' | 'add'): FieldSchema;
  customFields?: CustomFields;
  /** Laid over the schema's defaults in the Add dialog. */
  initial?: Fields;
  /** Turns the form's values into the request's body. It may throw `invalidFields`. */
  toBody?(values: Fields): Fields;
  /** Shown under the fields in view mode. */
  details?(item: T): ReactNode;
}

export interface DataViewOptions<T extends Row> {
  entity: EntityDescription;
  /** By default the entity's route under `/adminapi/v1/`. */
  source?: string;
  title?: string;
  /** By default, the schema's first plain fields. */
  columns?: Column<T>[];
  /** With one view there is no selector. */
  views?: ViewKind[];
  /** Views that are off on extra-small screens. */
  wideOnlyViews?: ViewKind[];
  /** The body of a card in the grid; by default the form's preview. */
  card?(item: T): ReactNode;
  cardSize?: { minWidth: number; height?: number };
  /** By default, newest first. */
  order?: { by: string; direction: 'asc' | 'desc' };
  /** No adding, editing, deleting or importing. */
  readOnly?: boolean;
  hideAdd?: boolean;
  /** In place of the Add dialog. */
  onAdd?(): void;
  /** In place of the item dialog, on a click. */
  onOpen?(item: T): void;
  /** The mode in which the item dialog opens; by default `edit`. */
  openMode?: 'view' | 'edit';
  canDelete?(item: T): boolean;
  /** What the delete question adds; by default, that the trash keeps the record. */
  deleteNote?: string;
  /** Shown in each row and card, before its menu. */
  itemButtons?(item: T): ReactNode;
  itemActions?: Action<T>[];
  /** Offered while rows are selected. */
  selectionActions?: Action<T[]>[];
  /** In the header's menu. */
  listActions?: Action<void>[];
  /** Which of export and import the header's menu offers; by default both. */
  transfers?: ('export' | 'import')[];
  /** In the header, before the view selector. */
  toolbar?: ReactNode;
  /** Between the header and the items. */
  banner?: ReactNode;
  /** What to do next when there is nothing yet. */
  emptyHint?: ReactNode;
  form?: ItemFormOptions<T>;
  /** For lists that change without a notification. */
  refetchInterval?: number;
}

export const sourceOf = ({ source, entity }: Pick<DataViewOptions<Row>, 'source' | 'entity'>) => source ?? entity.name;

/** What to call an item in a label or a question. */
export const nameOf = (item: Row, entity?: EntityDescription) =>
  'name' in item && typeof item.name === 'string' && item.name
    ? item.name
    : entity
      ? titleReader(entity)(item)
      : 'title' in item && typeof item.title === 'string' && item.title
        ? item.title
        : item.id;

/** For a toast, which states the id. One that was generated says nothing without the title. */
export function titleBesideId(entity: EntityDescription, item: Row): string | undefined {
  const title = titleReader(entity)(item);
  return title === item.id ? undefined : title;
}

/** What the table and the grids get from the data view. */
export interface ItemsProps<T> {
  items: T[];
  entity: EntityDescription;
  /** Absent where nothing can be done with a selection. */
  selection?: { ids: ReadonlySet<string>; set(ids: Set<string>): void };
  onOpen(item: T): void;
  controls(item: T): ReactNode;
}
