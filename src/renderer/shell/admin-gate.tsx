import { AdminShell } from './admin-shell';
import { MemberHome } from './member-home';
import { SignedIn } from './signed-in';

export function AdminGate() {
  return <SignedIn>{(user) => (user.admin ? <AdminShell /> : <MemberHome user={user} />)}</SignedIn>;
}
