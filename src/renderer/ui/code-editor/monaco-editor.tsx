import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { BASE_OPTIONS, monaco, useMonacoTheme } from './monaco';

export interface CodeMarker {
  message: string;
  /** From 1. */
  line: number;
  column?: number;
  severity?: 'error' | 'warning';
}

export interface CodeEditorProps {
  value: string;
  /** Without it the editor is read-only. */
  onChange?(value: string): void;
  /** Says what the text is, for screen readers. */
  label: string;
  /** Without it, the language follows the ending of `path`. */
  language?: string;
  path?: string;
  markers?: CodeMarker[];
  /** By default it fills its parent. */
  height?: number | string;
  options?: monaco.editor.IEditorOptions;
  onMount?(editor: monaco.editor.IStandaloneCodeEditor, api: typeof monaco): void;
}

export default function MonacoEditor({
  value,
  onChange,
  label,
  language,
  path,
  markers,
  height = '100%',
  options,
  onMount,
}: CodeEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  /** Texts that were typed and have not come back as `value` yet; they must not be taken for outside changes. */
  const echoes = useRef<string[]>([]);
  const applying = useRef(false);
  const readOnly = !onChange;
  useMonacoTheme();

  const create = useEffectEvent(() => {
    const uri = path ? monaco.Uri.file(path) : undefined;
    const model = monaco.editor.createModel(value, language, uri && !monaco.editor.getModel(uri) ? uri : undefined);
    const created = monaco.editor.create(host.current!, {
      ...BASE_OPTIONS,
      ...options,
      model,
      readOnly,
      ariaLabel: label,
      tabSize: 2,
    });
    onMount?.(created, monaco);
    return created;
  });
  const onTyped = useEffectEvent((text: string) => {
    echoes.current.push(text);
    onChange?.(text);
  });

  useEffect(() => {
    const created = create();
    const model = created.getModel()!;
    model.onDidChangeContent(() => applying.current || onTyped(model.getValue(undefined, true)));
    setEditor(created);
    return () => {
      created.dispose();
      model.dispose();
    };
  }, [language, path]);

  useEffect(() => {
    const model = editor?.getModel();
    const echo = echoes.current.indexOf(value);
    echoes.current = echo < 0 ? [] : echoes.current.slice(echo + 1);
    if (!model || echo >= 0 || model.getValue(undefined, true) === value) return;
    const view = editor!.saveViewState();
    applying.current = true;
    if (readOnly) model.setValue(value);
    else {
      // As an edit with a stop on each side, so that one undo takes back all of it and nothing that was typed.
      model.pushStackElement();
      model.pushEditOperations(
        null,
        [{ range: model.getFullModelRange(), text: value.replace(/^\ufeff/, '') }],
        () => null,
      );
      model.pushStackElement();
    }
    applying.current = false;
    editor!.restoreViewState(view);
  }, [editor, value, readOnly]);

  useEffect(() => editor?.updateOptions({ readOnly }), [editor, readOnly]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!model) return;
    const placed = (markers ?? []).map(({ message, line, column = 1, severity }) => {
      const at = Math.max(1, Math.min(line, model.getLineCount()));
      return {
        message,
        severity: severity === 'warning' ? monaco.MarkerSeverity.Warning : monaco.MarkerSeverity.Error,
        startLineNumber: at,
        endLineNumber: at,
        startColumn: column,
        endColumn: model.getLineMaxColumn(at),
      };
    });
    monaco.editor.setModelMarkers(model, 'wirebench', placed);
  }, [editor, markers]);

  return <div ref={host} style={{ height, minHeight: 0, minWidth: 0 }} />;
}
