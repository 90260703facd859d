import { useEffect, useRef } from 'react';
import { describeLog } from '@shared/assistant/describe-log';
import { MAX_REQUEST_CHARACTERS, type OpenFile } from '@shared/assistant/protocol';
import { redactor } from '@shared/assistant/redact';
import { askCommand, changedSince, useAssistantContext, type ContextEntry } from './assistant-context';

/** `lines` gives the oldest first. */
export const logEntry = (label: string, lines: () => string[]): ContextEntry => ({
  id: label.toLowerCase().replaceAll(' ', '-'),
  label,
  keep: 'end',
  generate: () => describeLog(lines()),
  generateCommand: () => [
    askCommand('why', 'Find what went wrong', `Going by "${label}", what went wrong, and how do I mend it?`),
  ],
});

/** For whatever a screen has loaded. */
export const dataEntry = (id: string, label: string, data: unknown): ContextEntry | undefined =>
  data === undefined ? undefined : { id, label, generate: () => redactor.json(data) };

interface FileEditor {
  path: string;
  /** As it is in the editor, saved or not. */
  text: string;
  selection?: OpenFile['selection'];
  /** Why the saved file does not run. */
  problem?: string;
  onChange(text: string): void;
}

/** The open file and its selection, with `/code` to edit it. */
export function useFileContext({ path, text, selection, problem, onChange }: FileEditor): void {
  const latest = useRef(text);
  useEffect(() => {
    latest.current = text;
  });
  // From the whole file, since a few lines of it may not show that they are a secret.
  const shown = () => redactor.text(text, path);
  const isEditable = text.length <= MAX_REQUEST_CHARACTERS;
  const subject = selection ? 'the selected lines' : 'the open file';
  const code = {
    name: 'code',
    argument: 'change',
    description: `Edit ${subject}`,
    mode: 'code' as const,
    prompt: String,
  };
  useAssistantContext({
    id: `file:${path}`,
    label: path.split('/').at(-1)!,
    file: path,
    generate: shown,
    generateCommand: () => [
      ...(isEditable ? [code] : []),
      askCommand('explain', `Explain ${subject}`, `Explain ${subject}.`),
    ],
    editor: isEditable
      ? {
          work: () => ({ file: { path, text, selection } }),
          apply(change) {
            const applied = 'text' in change ? change.text : text;
            onChange(applied);
            return () => {
              if (latest.current !== applied) throw changedSince();
              onChange(text);
            };
          },
        }
      : undefined,
  });
  const lines = selection && `${selection.fromLine}-${selection.toLine}`;
  useAssistantContext(
    selection && {
      id: `selection:${lines}`,
      label: `Lines ${lines}`,
      file: path,
      generate: () =>
        shown()
          .split('\n')
          .slice(selection.fromLine - 1, selection.toLine)
          .join('\n'),
    },
  );
  useAssistantContext(problem ? { id: 'file-problem', label: 'Its problem', generate: () => problem } : undefined);
}
