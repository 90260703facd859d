import { useWindowEvent } from '@mantine/hooks';
import type { RefObject } from 'react';
import { addParts, fromClipboard, removeSelection, selectedParts, toClipboard } from './commands';
import { useEditorStore } from './editor-store';

const TEXT_ENTRY = 'input, textarea, .monaco-editor';

export function useShortcuts(root: RefObject<HTMLElement | null>, save: () => void): void {
  const store = useEditorStore();
  const targetOf = (event: Event) => (event.target instanceof Element ? event.target : document.body);
  const isInOtherDialog = (event: Event) =>
    targetOf(event).closest('[role="dialog"]')?.contains(root.current) === false;
  const isOurs = (event: Event) => !isInOtherDialog(event) && !targetOf(event).closest(TEXT_ENTRY);

  useWindowEvent('keydown', (event) => {
    const { undo, redo, select, design, checksAt } = store.getState();
    const chord = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`;
    const commands: Record<string, () => void> = {
      'mod+s': save,
      'mod+z': undo,
      'mod+shift+z': redo,
      'mod+y': redo,
      'mod+a': () => select([...design.parts.keys()]),
      'mod+d': () => addParts(store, selectedParts(store)),
      delete: () => removeSelection(store),
      backspace: () => removeSelection(store),
      escape: () => select([]),
      a: () => root.current?.querySelector<HTMLElement>('input[type="search"]')?.focus(),
    };
    // The dialog of checks edits the same draft.
    const maySave = checksAt !== undefined || !isInOtherDialog(event);
    if (!Object.hasOwn(commands, chord) || !(chord === 'mod+s' ? maySave : isOurs(event))) return;
    event.preventDefault();
    commands[chord]!();
  });

  function copy(event: ClipboardEvent): boolean {
    const parts = selectedParts(store);
    if (!isOurs(event) || parts.length === 0 || String(getSelection())) return false;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', toClipboard(parts));
    return true;
  }

  useWindowEvent('copy', copy);
  useWindowEvent('cut', (event) => copy(event) && removeSelection(store));
  useWindowEvent('paste', (event) => {
    const parts = isOurs(event) && fromClipboard(event.clipboardData?.getData('text/plain') ?? '');
    if (parts) addParts(store, parts);
  });
}
