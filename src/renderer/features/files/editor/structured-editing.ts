import { useMemo, useState, type KeyboardEvent } from 'react';

/** What the flow and the object editor get. Both are views of the text, and change it only in place. */
export interface StructuredEditorProps {
  path: string;
  text: string;
  onChange(text: string): void;
  showCode(): void;
}

const UNDO_STEPS = 100;

/** The text as `read` understands it, with undo and redo for the changes that go through `change`. */
export function useStructure<T>(
  { path, text, onChange }: StructuredEditorProps,
  read: (text: string, path: string) => T,
) {
  const [history, setHistory] = useState({ past: [] as string[], future: [] as string[], text });
  const { past, future } = history;
  // A change from outside, such as the assistant's, is a step too.
  if (history.text !== text) setHistory({ past: [...past.slice(-UNDO_STEPS), history.text], future: [], text });
  const { structure, error } = useMemo(() => {
    try {
      return { structure: read(text, path) };
    } catch (thrown) {
      return { error: thrown };
    }
  }, [read, text, path]);

  function go(to: string | undefined, next: Omit<typeof history, 'text'>) {
    if (to === undefined || to === text) return;
    setHistory({ ...next, text: to });
    onChange(to);
  }
  const undo = () => go(past.at(-1), { past: past.slice(0, -1), future: [text, ...future] });
  const redo = () => go(future[0], { past: [...past, text], future: future.slice(1) });
  return {
    structure,
    error,
    change: (next: string) => go(next, { past: [...past.slice(-UNDO_STEPS), text], future: [] }),
    undo: past.length > 0 ? undo : undefined,
    redo: future.length > 0 ? redo : undefined,
    onKeyDown(event: KeyboardEvent) {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      // A field that is being typed in has an undo of its own.
      if ((key !== 'z' && key !== 'y') || (event.target as Element).matches('[data-typing]')) return;
      event.preventDefault();
      if (key === 'y' || event.shiftKey) redo();
      else undo();
    },
  };
}
