import { Outlet, useMatches } from 'react-router';
import { permits, type Access } from '@shared/accounts/permissions';
import { MemberHome } from './member-home';
import { Shell } from './shell';
import { SignedIn } from './signed-in';

export function AdminGate() {
  const access = useMatches().at(-1)?.handle as Access | undefined;
  return (
    <SignedIn>{(user) => <Shell>{permits(access, user) ? <Outlet /> : <MemberHome user={user} />}</Shell>}</SignedIn>
  );
}
