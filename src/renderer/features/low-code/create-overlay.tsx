import { lazy } from 'react';
import { useUrlParams } from '../../ui/url-params';

const CreateDialog = lazy(() => import('./create-dialog'));

/** `?create=page` opens a template's dialog above any admin screen; `&for=` names the object that it starts from. */
export function CreateOverlay() {
  const [params, change] = useUrlParams();
  const template = params.get('create');
  const close = () => change({ create: undefined, for: undefined });
  return template && <CreateDialog key={template} template={template} object={params.get('for')} onClose={close} />;
}
