import { Navigate } from 'react-router';
import { menuItemPath } from '@shared/accounts/menu';
import { Loading } from '../ui/loading';
import { useWorkspace } from './use-workspace';

/** `/admin` is the first place in the workspace's menu. */
export function FirstScreen() {
  const { current, isPending } = useWorkspace();
  if (isPending) return <Loading />;
  const first = Object.values(current?.menu ?? {})
    .flat()
    .find(({ type }) => type !== 'create' && type !== 'link');
  return <Navigate replace to={first ? menuItemPath(first) : '/admin/workspaces'} />;
}
