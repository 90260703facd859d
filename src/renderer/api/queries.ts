import { keepPreviousData, QueryClient, useQuery, type Query, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { permits, rightsText } from '@shared/accounts/permissions';
import { addressOf, apiUrl, splitKey, type AddressParts, type QueryValues } from '@shared/api/address';
import { AppError } from '@shared/api/errors';
import type { ListQuery, Page } from '@shared/api/list-query';
import type { AddressOf, AnswerOf, Given, RouteKey } from '@shared/api/route-types';
import type { EntityDescription } from '@shared/entities/description';
import { LATER_LISTS, qualifiedName, type Item } from '@shared/entities/entity';
import { hasUnsavedWork } from '../ui/unsaved-work';
import { api, callAddress, itemPath } from './client';
import { useBusStatus, useTopic, type BatchListener } from './live-bus';
import { useSession } from './session';

export const queryClient = new QueryClient({
  // The core is on this computer, so the browser's idea of being offline does not matter.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

/** Fetches again every query whose address starts with the path. */
export function refresh(path: string): Promise<void> {
  const prefix = apiUrl(path).toLowerCase();
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).toLowerCase().startsWith(prefix),
  });
}

export const notificationsOf = (entityName: string) => `notifications/${entityName}/#`;

/** As `useTopic`. It also hears a built-in list under the name that it takes beside a user's object of its own. */
export function useNews(filter: string | undefined, listener: BatchListener): void {
  const list = LATER_LISTS.find((name) => filter === notificationsOf(name));
  useTopic(filter, listener);
  useTopic(list && notificationsOf(qualifiedName(list)), listener);
}

const REFETCH_GAP_MS = 400;

export interface ApiOptions {
  /** A topic filter; any message under it makes the query fetch again, a few times a second at most. */
  live?: string;
  refetchInterval?: number;
  /** For this long, a component that mounts takes the answer that is there. */
  staleTime?: number;
  /** Keep showing the last answer while that of a new address loads. */
  keepPrevious?: boolean;
}

/** A GET of the map as server state. It waits while a parameter is undefined, or `enabled` is false. */
export function useApi<K extends RouteKey & `GET ${string}`>(
  key: K,
  ...[given]: Given<AddressOf<K, undefined> & ApiOptions & { enabled?: boolean }>
) {
  const {
    params = {},
    query,
    enabled = true,
    ...options
  } = (given ?? {}) as AddressParts & ApiOptions & { enabled?: boolean };
  const isReady = enabled && !Object.values(params).includes(undefined);
  const address = isReady ? addressOf(splitKey(key).path, { params, query }) : undefined;
  return useAddress(address, options) as UseQueryResult<AnswerOf<K>>;
}

/** As `useApi`, for an address that is not known until the page runs. Without one it waits. */
export function useAddress(
  address: string | undefined,
  { live, refetchInterval, staleTime, keepPrevious }: ApiOptions = {},
) {
  const url = address && apiUrl(address);
  const query = useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => callAddress('GET', url!, { signal }),
    enabled: url !== undefined,
    refetchInterval,
    staleTime,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });

  const pending = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(
    () => () => {
      clearTimeout(pending.current);
      pending.current = undefined;
    },
    [url],
  );
  const refetchSoon = (delay: number) => {
    pending.current ??= setTimeout(() => {
      pending.current = undefined;
      // A slow answer is let through, or steady traffic would cancel every one.
      if (queryClient.isFetching({ queryKey: [url] })) refetchSoon(REFETCH_GAP_MS);
      else void queryClient.invalidateQueries({ queryKey: [url] });
    }, delay);
  };
  useNews(url && live, () => refetchSoon(REFETCH_GAP_MS));
  return query;
}

const isRefusal = (error: unknown) => error instanceof AppError && [401, 403].includes(error.status);

/** The entities that the map lists and reads. */
type ListName = {
  [K in RouteKey]: K extends `GET ${infer Name}/:id`
    ? AnswerOf<`GET ${Name}` & RouteKey> extends Page<{ id: string }>
      ? Name
      : never
    : never;
}[RouteKey];

/** One page of an entity's records, kept live. */
export const useList = <Name extends ListName>(name: Name, query: Partial<ListQuery> = {}) =>
  useListAt(name, name, query) as UseQueryResult<AnswerOf<`GET ${Name}` & RouteKey>>;

/** One page of any list, a user's too, kept live: an update is patched in at once, and the page is then fetched again. */
export function useListAt<T extends { id: string } = Item>(
  source: string,
  entityName: string,
  values: QueryValues = {},
  refetchInterval?: number,
) {
  const url = apiUrl(source, values);
  // Under such a name, the news may be of an object's record with the same id.
  useTopic(LATER_LISTS.includes(entityName) ? undefined : `notifications/${entityName}/update/#`, (messages) => {
    const updates = new Map(messages.map(({ payload }) => JSON.parse(payload) as T).map((item) => [item.id, item]));
    if (updates.size === 0) return;
    queryClient.setQueryData<Page<T>>(
      [url],
      (page) => page && { ...page, items: page.items.map((item) => updates.get(item.id) ?? item) },
    );
  });
  const list = useAddress(url, {
    live: notificationsOf(entityName),
    keepPrevious: true,
    refetchInterval,
  }) as UseQueryResult<Page<T>>;
  // Rows stay through other failures, but not once the user may no longer see them.
  return isRefusal(list.error) ? ({ ...list, data: undefined } as typeof list) : list;
}

/** The schema and names of a user's object. The route comes and goes with the object's CRUD API. */
export const useDescription = (object: string) =>
  useAddress(itemPath('descriptions', object), {
    live: notificationsOf('objects'),
  }) as UseQueryResult<EntityDescription>;

interface AuthStatus extends AnswerOf<'GET auth/status'> {
  /** The sign-in has ended over unsaved work. `user` stays, and with it the screen, until they sign in again or give up. */
  lapsed?: boolean;
}

/** Only admins hear of everything on the bus, so the rest of what others see is asked for again. */
export const POLL_MS = 3000;

export const AUTH_STATUS = apiUrl('auth/status');
const rightsOf = ({ user }: AuthStatus) => user && `${user.id} ${rightsText(user)}`;
let lastStatus: AuthStatus | undefined;

async function fetchAuthStatus({ signal }: { signal: AbortSignal }): Promise<AuthStatus> {
  const answer = await api('GET auth/status', { signal });
  // At first, it is what the shell was drawn from while the core started.
  const before = lastStatus ?? queryClient.getQueriesData<AuthStatus>({ queryKey: [AUTH_STATUS] })[0]?.[1];
  const lapsed = !answer.user && before?.user && hasUnsavedWork();
  lastStatus = lapsed ? { ...before, lapsed: true } : answer;
  useBusStatus.setState({ mayListen: permits('viewDevices', answer.user ?? undefined) });
  const others = { predicate: ({ queryKey }: Query) => queryKey[0] !== AUTH_STATUS };
  // Nothing that was fetched with other rights may stay on show.
  if (before && rightsOf(before) !== rightsOf(lastStatus)) void queryClient.resetQueries(others);
  else if (before?.lapsed && !lapsed) void queryClient.invalidateQueries(others);
  return lastStatus;
}

export function useAuthStatus() {
  const { token } = useSession();
  const refusals = useBusStatus((status) => status.refusals);
  return useQuery({
    queryKey: [AUTH_STATUS, token, refusals],
    queryFn: fetchAuthStatus,
    // Unsaved work on the screen outlasts a check of the sign-in, such as after a change of password.
    placeholderData: (previous) => (previous?.user && (token || hasUnsavedWork()) ? previous : undefined),
    refetchInterval: ({ state }) => state.data?.user?.admin === false && POLL_MS,
    staleTime: 10_000,
    gcTime: 0,
  });
}
