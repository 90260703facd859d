import { useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';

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
      // Afterwards, so that a question which this opens does not get the same key.
      setTimeout(() => event.defaultPrevented || onEscape());
    },
    { capture: true },
  );
  return dialog;
}
