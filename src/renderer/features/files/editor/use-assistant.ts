import { useEffect, useRef, useState } from 'react';
import { MAX_REQUEST_CHARACTERS, type EditorChange } from '@shared/assistant/protocol';
import { redactor } from '@shared/secrets/redactor';
import type { CodeProblem } from '@shared/low-code/code-items';
import { askCommand, changedSince, useAssistantContext, type SlashCommand } from '../../../ui/assistant-context';
import { dataEntry } from '../../../ui/assistant-entries';
import type { CodeEditorProps } from '../../../ui/code-editor/monaco-editor';

interface Editing {
  path: string;
  /** As it is in the editor, saved or not. */
  text: string;
  change(text: string): void;
  problem?: CodeProblem;
  isShown: boolean;
}

/** Shows the assistant the file, and takes its edits. Answers with the code editor's `onMount`, to follow the selection. */
export function useAssistant({ path, text, change, problem, isShown }: Editing): CodeEditorProps['onMount'] {
  const [selection, setSelection] = useState<{ fromLine: number; toLine: number }>();
  const latest = useRef(text);
  useEffect(() => {
    latest.current = text;
  });

  function apply(edit: EditorChange) {
    const applied = 'text' in edit ? edit.text : text;
    change(applied);
    return () => {
      if (latest.current !== applied) throw changedSince();
      change(text);
    };
  }

  const shown = () => redactor.text(text, path);
  const subject = selection ? 'the selected lines' : 'the open file';
  const code: SlashCommand = {
    name: 'code',
    argument: 'change',
    description: `Edit ${subject}`,
    mode: 'code',
    prompt: String,
  };
  const isEditable = text.length <= MAX_REQUEST_CHARACTERS;
  const file = {
    id: `file:${path}`,
    label: path.split('/').at(-1)!,
    file: path,
    generate: shown,
    generateCommand: () => [
      ...(isEditable ? [code] : []),
      askCommand('explain', `Explain ${subject}`, `Explain ${subject}.`),
    ],
    editor: isEditable ? { work: () => ({ file: { path, text, selection } }), apply } : undefined,
  };
  const selected = selection && {
    id: `file:${path}#selection`,
    label:
      selection.fromLine === selection.toLine
        ? `Line ${selection.fromLine}`
        : `Lines ${selection.fromLine}–${selection.toLine}`,
    file: path,
    // Whole lines, cut from the whole file: a few words alone may not show that they are a secret.
    generate: () =>
      shown()
        .split('\n')
        .slice(selection.fromLine - 1, selection.toLine)
        .join('\n'),
  };
  useAssistantContext(isShown ? file : undefined);
  useAssistantContext(isShown ? selected : undefined);
  useAssistantContext(dataEntry('file-problem', 'Its problem', isShown ? problem : undefined));

  return (editor) => {
    editor.onDidChangeCursorSelection(({ selection: range }) => {
      const toLine = range.endLineNumber - (range.endColumn === 1 ? 1 : 0);
      setSelection(range.isEmpty() ? undefined : { fromLine: range.startLineNumber, toLine });
    });
    editor.onDidDispose(() => setSelection(undefined));
  };
}
