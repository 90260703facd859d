import { ModalsProvider } from '@mantine/modals';
import { Suspense } from 'react';
import { Outlet } from 'react-router';
import { useContributions } from '../ui-feature';
import { Loading } from '../ui/loading';
import { useUnsavedQuestion } from '../ui/unsaved-work';
import classes from './shell.module.css';

/** Inside the router, so that dialogs can hold links. */
export function RootLayout() {
  useUnsavedQuestion();
  const overlays = useContributions('rootOverlays');
  return (
    <ModalsProvider>
      <div className={classes.root}>
        <Suspense fallback={<Loading />}>
          <Outlet />
        </Suspense>
      </div>
      {overlays.map((Overlay, at) => (
        <Overlay key={at} />
      ))}
    </ModalsProvider>
  );
}
