import { lazy, Suspense, useEffect } from 'react';
import { closeWifi, useDialogs, useWifiDialog } from '../firmware';

const UploadModal = lazy(() => import('./upload/upload-modal'));
const OtaModal = lazy(() => import('./ota-modal'));
const WifiDialog = lazy(() => import('./improv/wifi-dialog'));

export function Dialogs() {
  const { upload, ota, opened } = useDialogs();
  const { port } = useWifiDialog();
  // Whoever signs in next has not chosen that port.
  useEffect(() => closeWifi, []);
  return (
    <>
      {upload && <UploadModal key={opened} {...upload} />}
      {ota && <OtaModal key={opened} {...ota} />}
      <Suspense>{port && <WifiDialog key={port} port={port} />}</Suspense>
    </>
  );
}
