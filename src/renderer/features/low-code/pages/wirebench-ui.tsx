// The module `wirebench/ui`. It is a public API, typed and described in resources/user-code/wirebench.d.ts.
import { Box } from '@mantine/core';
import { IconApiOff } from '@tabler/icons-react';
import { useState } from 'react';
import { useLocation } from 'react-router';
import type { QueryValues } from '@shared/api/address';
import { codeOf } from '@shared/api/errors';
import { valueOfText } from '@shared/links/payload';
import { isAdminRoute } from '@shared/low-code/page-routes';
import { callAddress, itemPath } from '../../../api/client';
import { useTopic } from '../../../api/live-bus';
import { POLL_MS, useAuthStatus, useDescription, useListAt } from '../../../api/queries';
import { DataView } from '../../../data-view/data-view';
import { SearchBox } from '../../../shell/search-box';
import { EmptyState } from '../../../ui/empty-state';
import { Remote } from '../../../ui/remote';

export { toast } from '../../../ui/toasts';

export const definePage = <T,>(definition: T) => definition;

export const api = {
  get: (path: string) => callAddress('GET', path),
  post: (path: string, body?: unknown) => callAddress('POST', path, { body }),
};

export function useUser() {
  const user = useAuthStatus().data?.user;
  return user ? { username: user.username, type: user.type, admin: user.admin } : undefined;
}

export function useRecords(object: string, query: QueryValues = {}) {
  const { data, error } = useListAt(itemPath('/api/v1', object), object, query, useUser()?.admin ? undefined : POLL_MS);
  return { data, error: error ?? undefined };
}

export function useLastMessage(filter: string) {
  const [last, setLast] = useState<{ filter: string; topic: string; text: string; retained: boolean }>();
  useTopic(filter, (messages) => {
    const message = messages.at(-1);
    if (message) setLast({ filter, topic: message.topic, text: message.payload, retained: Boolean(message.retained) });
  });
  if (last?.filter !== filter) return undefined;
  return { topic: last.topic, text: last.text, value: valueOfText(last.text), retained: last.retained };
}

export function ObjectScreen({ object, title, readOnly }: { object: string; title?: string; readOnly?: boolean }) {
  const isAdmin = useUser()?.admin;
  const hasTopBar = isAdminRoute(useLocation().pathname) || isAdmin === false;
  const description = useDescription(object);
  if (codeOf(description.error) === 'not_found') {
    const hint = `This page needs the object “${object}” and its CRUD API. An admin can check both under Objects and APIs, or restore them from the trash.`;
    return <EmptyState icon={IconApiOff} title={`No API serves “${object}”`} hint={hint} />;
  }
  return (
    <Remote query={description}>
      {(entity) => (
        <DataView
          entity={entity}
          source={itemPath('/api/v1', entity.name)}
          title={title}
          readOnly={readOnly}
          toolbar={
            !hasTopBar && (
              <Box w={240}>
                <SearchBox plural={entity.plural} />
              </Box>
            )
          }
          transfers={isAdmin ? undefined : []}
          refetchInterval={isAdmin ? undefined : POLL_MS}
        />
      )}
    </Remote>
  );
}
