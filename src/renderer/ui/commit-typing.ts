import { flushSync } from 'react-dom';

/** Some fields hand over their text when they lose the focus. A key that saves or closes does not move it. */
export function commitTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLElement) || field.closest('.monaco-editor') || !field.matches('input, textarea')) return;
  flushSync(() => field.blur());
  field.focus();
}
