import { permits, type Access } from '@shared/accounts/permissions';
import { useAuthStatus } from './queries';

/** Tells what the signed-in user may do, so that only that is offered. The core still checks each call. */
export function usePermits(): (access?: Access) => boolean {
  const user = useAuthStatus().data?.user ?? undefined;
  return (access) => permits(access, user);
}

export const useCan = (access: Access) => usePermits()(access);
