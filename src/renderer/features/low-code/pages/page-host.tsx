import { Button } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { IconLock } from '@tabler/icons-react';
import { lazy } from 'react';
import { Link, Navigate, useLocation } from 'react-router';
import { AppError } from '@shared/api/errors';
import { isAdminRoute } from '@shared/low-code/page-routes';
import { notificationsOf, POLL_MS, useApi, useAuthStatus } from '../../../api/queries';
import { NotFound } from '../../../shell/not-found';
import { Shell } from '../../../shell/shell';
import { EmptyState } from '../../../ui/empty-state';
import { Loading } from '../../../ui/loading';
import { Remote } from '../../../ui/remote';

// It brings all of Mantine along, which a plain 404 does not need.
const UserPage = lazy(() => import('./user-page'));

/** The core decides who gets a page's code; this only explains its answer. */
function GuardedPage() {
  const { pathname, search } = useLocation();
  const user = useAuthStatus().data?.user;
  const page = useApi('GET pagecode', { query: { address: pathname }, live: notificationsOf('pages') });
  // So that a page closes for someone whose permission was taken away.
  useInterval(() => user?.admin === false && page.isSuccess && page.refetch(), POLL_MS, { autoInvoke: true });
  const status = page.error instanceof AppError && !page.isFetching ? page.error.status : undefined;
  const signIn = `/login?${new URLSearchParams({ next: pathname + search })}`;

  if (status === 404) return <NotFound />;
  if (status === 401 && !user) return <Navigate replace to={signIn} />;
  if (status === 403) {
    return (
      <EmptyState
        icon={IconLock}
        title="This page is not open to your group"
        hint={`You are signed in as ${user?.username}.`}
      >
        <Button component={Link} to="/admin" variant="default">
          Your account
        </Button>
      </EmptyState>
    );
  }
  return <Remote query={page}>{(code) => <UserPage page={code} />}</Remote>;
}

/** For someone who is no admin, pages are the whole app, so each has their menu and their account around it. */
export default function PageHost() {
  const { data, isPending } = useAuthStatus();
  const isInShell = isAdminRoute(useLocation().pathname);
  if (isPending) return <Loading />;
  if (isInShell || data?.user?.admin !== false) return <GuardedPage />;
  return (
    <Shell>
      <GuardedPage />
    </Shell>
  );
}
