import { Outlet, useMatches } from 'react-router';
import { MemberHome } from './member-home';
import { Shell } from './shell';
import { SignedIn } from './signed-in';

export function AdminGate() {
  const isForMembers = useMatches().at(-1)?.handle === true;
  return (
    <SignedIn>
      {(user) => <Shell>{user.admin || isForMembers ? <Outlet /> : <MemberHome user={user} />}</Shell>}
    </SignedIn>
  );
}
