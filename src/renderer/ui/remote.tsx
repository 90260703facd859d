import { Box } from '@mantine/core';
import { useIsMutating, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorAlert } from './error-alert';
import { Loading } from './loading';

export function QueryFailure({ query }: { query: UseQueryResult }) {
  // A save that renames a record is heard of before it has answered, and the old name is then not found.
  if (useIsMutating() > 0 && query.data !== undefined) return null;
  return (
    <Box p="md">
      <ErrorAlert error={query.error} onRetry={() => void query.refetch()} />
    </Box>
  );
}

/** The three states of remote data: pending, error and loaded. What was loaded stays through a later failure. */
export function Remote<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }) {
  return (
    <>
      {query.error && <QueryFailure query={query} />}
      {query.data !== undefined ? children(query.data) : !query.error && <Loading />}
    </>
  );
}
