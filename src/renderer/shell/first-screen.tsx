import { Navigate } from 'react-router';
import { menuItemPath } from '@shared/accounts/menu';
import { ORDERS_PATH } from '@shared/work-orders/paths';
import { usePermits } from '../api/use-can';
import { useGuidePreference } from '../ui/guide-preference';
import { Loading } from '../ui/loading';
import { useWorkspace } from './use-workspace';

/** `/admin` is the first place in the workspace's menu, but for a technician their work orders. */
export function FirstScreen() {
  const { current, isPending } = useWorkspace();
  const permits = usePermits();
  const { showsAtStart } = useGuidePreference();
  if (permits('doWorkOrders') && !permits('admin')) return <Navigate replace to={ORDERS_PATH} />;
  if (isPending) return <Loading />;
  const first = Object.values(current?.menu ?? {})
    .flat()
    .find(({ type }) => type !== 'create' && type !== 'link');
  if (first?.type === 'start' && !showsAtStart) return <Navigate replace to="/admin/fleet" />;
  return (
    <Navigate replace to={first ? menuItemPath(first) : permits('admin') ? '/admin/workspaces' : '/admin/fleet'} />
  );
}
