import { lazy, Suspense } from 'react';
import { Loading } from '../loading';
import type { CodeDiffProps } from './monaco-diff';
import type { CodeEditorProps, CodeMarker } from './monaco-editor';

export type { CodeMarker };

// Monaco is several megabytes, so it loads when an editor is first shown.
const MonacoEditor = lazy(() => import('./monaco-editor'));
const MonacoDiff = lazy(() => import('./monaco-diff'));

export function CodeEditor(props: CodeEditorProps) {
  return (
    <Suspense fallback={<Loading />}>
      <MonacoEditor {...props} />
    </Suspense>
  );
}

export function CodeDiff(props: CodeDiffProps) {
  return (
    <Suspense fallback={<Loading />}>
      <MonacoDiff {...props} />
    </Suspense>
  );
}
