import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/cpp/register';
import 'monaco-editor/languages/definitions/css/register';
import 'monaco-editor/languages/definitions/html/register';
import 'monaco-editor/languages/definitions/ini/register';
import 'monaco-editor/languages/definitions/javascript/register';
import 'monaco-editor/languages/definitions/markdown/register';
import 'monaco-editor/languages/definitions/python/register';
import 'monaco-editor/languages/definitions/shell/register';
import 'monaco-editor/languages/definitions/typescript/register';
import 'monaco-editor/languages/definitions/xml/register';
import 'monaco-editor/languages/definitions/yaml/register';
import 'monaco-editor/languages/features/json/register';
/* oxlint-disable import/default -- `?worker` makes the bundler supply the default export */
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import TypeScriptWorker from 'monaco-editor/languages/features/typescript/ts.worker?worker';
import { useComputedColorScheme } from '@mantine/core';
import { useEffect } from 'react';

// Left to itself, the bundler inlines the editor's worker as a data URL, which cannot import the rest of it.
const WORKERS: Record<string, new () => Worker> = {
  json: JsonWorker,
  typescript: TypeScriptWorker,
  javascript: TypeScriptWorker,
};
self.MonacoEnvironment = { getWorker: (_, label) => new (WORKERS[label] ?? EditorWorker)() };

monaco.editor.defineTheme('light', { base: 'vs', inherit: true, rules: [], colors: {} });
monaco.editor.defineTheme('dark', {
  base: 'vs-dark',
  inherit: true,
  rules: [],
  colors: { 'editor.background': '#191a1f' },
});

export const BASE_OPTIONS = {
  automaticLayout: true,
  // Typing then goes to a textarea. Shortcuts of other libraries leave that alone, and do not know an EditContext.
  editContext: false,
  fontSize: 13,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  fixedOverflowWidgets: true,
  padding: { top: 8 },
  scrollbar: { alwaysConsumeMouseWheel: false },
} satisfies monaco.editor.IEditorOptions;

export function useMonacoTheme(): void {
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  useEffect(() => monaco.editor.setTheme(scheme), [scheme]);
}

export { monaco };
