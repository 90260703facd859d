import { withoutAdminFields } from '@shared/accounts/admin-fields';
import type { FieldSchema } from '@shared/entities/description';
import { usePermits } from '../api/use-can';
import { sourceOf, type Action, type DataViewOptions, type Row } from './data-view-options';

/** What the user may do with a list's records. A user's own API has one rule for all of its routes. */
export function useRights(options: Pick<DataViewOptions<Row>, 'entity' | 'source' | 'readOnly'>) {
  const permits = usePermits();
  const { access = {} } = options.entity;
  const isUsersApi = sourceOf(options).startsWith('/api/');
  const isAdmin = permits('admin');
  return {
    isAdmin,
    mayWrite: !options.readOnly && (isUsersApi || permits(access.write)),
    mayDelete: !options.readOnly && (isUsersApi || permits(access.delete)),
    shown: (schema: FieldSchema) => (isAdmin ? schema : withoutAdminFields(schema)),
  };
}

export function useOffered<T>(actions: Action<T>[] = []): Action<T>[] {
  const permits = usePermits();
  return actions.filter(({ access = 'public' }) => permits(access));
}
