import { useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';
import { commitTyping } from './commit-typing';

const topmost = () => [...document.querySelectorAll('[aria-modal="true"]')].at(-1) ?? null;

/**
 * Escape for a dialog that others open above. Mantine would close every open one; this answers only when the
 * returned ref's dialog is the topmost, and no dropdown or editor widget wants the key. With the ref left
 * unused, it answers while no dialog is open.
 */
export function useEscape(onEscape: () => void) {
  const dialog = useRef<HTMLDivElement>(null);
  useWindowEvent(
    'keydown',
    (event) => {
      if (event.key !== 'Escape' || topmost() !== dialog.current) return;
      if (
        event.target instanceof Element &&
        event.target.closest('[data-mantine-stop-propagation="true"], [role="menu"]')
      )
        return;
      // Monaco prevents the default of every Escape, and stops only one that it has used.
      let passedEditor = false;
      if (event.target instanceof Element && event.target.closest('.monaco-editor'))
        addEventListener('keydown', () => (passedEditor = true), { once: true });
      // Afterwards, so that a question which this opens does not get the same key.
      setTimeout(() => {
        if (event.defaultPrevented && !passedEditor) return;
        commitTyping();
        onEscape();
      });
    },
    { capture: true },
  );
  return dialog;
}
