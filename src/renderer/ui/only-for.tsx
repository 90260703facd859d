import type { ReactNode } from 'react';
import type { Access } from '@shared/accounts/permissions';
import { useCan } from '../api/use-can';

/** Leaves out what the user may not do. */
export function OnlyFor({
  access,
  children,
  otherwise,
}: {
  access: Access;
  children: ReactNode;
  otherwise?: ReactNode;
}) {
  return useCan(access) ? children : otherwise;
}
