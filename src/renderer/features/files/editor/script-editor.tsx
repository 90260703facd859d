import {
  javascriptDefaults,
  JsxEmit,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
  typescriptDefaults,
} from 'monaco-editor/languages/features/typescript/register';
import { useEffect } from 'react';
import { TYPES_FILE } from '@shared/low-code/code-items';
import { notificationsOf, useApi } from '../../../api/queries';
import MonacoEditor, { type CodeEditorProps } from '../../../ui/code-editor/monaco-editor';

/** The editor has the types of our module only, so everything else that can be imported is let through untyped. */
const OTHER_MODULES = `
declare module '*';
declare const process: any;
declare const Buffer: any;
`;
/** A relative import that is not open here, an implied `any`, and type arguments on an untyped call. */
const UNKNOWABLE = [2307, 2347, 2709, 7006, 7016, 7026, 7031];

for (const defaults of [typescriptDefaults, javascriptDefaults]) {
  defaults.setCompilerOptions({
    target: ScriptTarget.ESNext,
    module: ModuleKind.ESNext,
    moduleResolution: ModuleResolutionKind.NodeJs,
    jsx: JsxEmit.Preserve,
    strict: true,
    allowJs: true,
    allowNonTsExtensions: true,
    esModuleInterop: true,
  });
  defaults.setDiagnosticsOptions({ diagnosticCodesToIgnore: UNKNOWABLE, noSuggestionDiagnostics: true });
}

/** Monaco with completion and type errors for the `wirebench` module and the user's own objects. */
export default function ScriptEditor(props: CodeEditorProps) {
  const types = useApi('GET files/*', { params: { '*': TYPES_FILE }, live: notificationsOf('objects') }).data?.content;
  useEffect(() => {
    const libraries = [
      { filePath: `file:///${TYPES_FILE}`, content: types ?? '' },
      { filePath: 'file:///other-modules.d.ts', content: OTHER_MODULES },
    ];
    typescriptDefaults.setExtraLibs(libraries);
    javascriptDefaults.setExtraLibs(libraries);
  }, [types]);
  return <MonacoEditor {...props} />;
}
