import { modals } from '@mantine/modals';
import { lazy, Suspense } from 'react';
import { Loading } from '../../ui/loading';

const LabelPrinting = lazy(() => import('./label-printing'));

export function openLabels(devices: string[]): void {
  modals.open({
    title: 'Print labels',
    size: 720,
    children: (
      <Suspense fallback={<Loading />}>
        <LabelPrinting names={devices} />
      </Suspense>
    ),
  });
}
