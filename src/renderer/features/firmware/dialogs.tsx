import { lazy } from 'react';
import { useDialogs } from './open-dialogs';

const UploadModal = lazy(() => import('./upload/upload-modal'));
const OtaModal = lazy(() => import('./flashes/ota-modal'));

export function Dialogs() {
  const { upload, ota, opened } = useDialogs();
  if (upload) return <UploadModal key={opened} {...upload} />;
  return ota ? <OtaModal key={opened} {...ota} /> : null;
}
