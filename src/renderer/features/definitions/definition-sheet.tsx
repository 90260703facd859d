import { lazy, Suspense } from 'react';

// It needs the whole catalogue of components.
const SavedSheet = lazy(() => import('./sheet/saved-sheet'));

export function DefinitionSheet(props: { name: string; onClose(): void }) {
  return (
    <Suspense>
      <SavedSheet {...props} />
    </Suspense>
  );
}
