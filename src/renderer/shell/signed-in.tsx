import type { ReactNode } from 'react';
import { Navigate, useLocation } from 'react-router';
import type { SignedInUser } from '@shared/accounts/session';
import { useAuthStatus } from '../api/queries';
import { Remote } from '../ui/remote';

/** Sends a stranger to sign in, and back here afterwards. The core checks each call; this only spares the errors. */
export function SignedIn({ children }: { children(user: SignedInUser): ReactNode }) {
  const { pathname, search } = useLocation();
  return (
    <Remote query={useAuthStatus()}>
      {({ user }) =>
        user ? children(user) : <Navigate replace to={`/login?${new URLSearchParams({ next: pathname + search })}`} />
      }
    </Remote>
  );
}
