import { Box } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorAlert } from './error-alert';
import { Loading } from './loading';

/** The three states of remote data: pending, error and loaded. What was loaded stays through a later failure. */
export function Remote<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }) {
  return (
    <>
      {query.error && (
        <Box p="md">
          <ErrorAlert error={query.error} onRetry={() => void query.refetch()} />
        </Box>
      )}
      {query.data !== undefined ? children(query.data) : !query.error && <Loading />}
    </>
  );
}
