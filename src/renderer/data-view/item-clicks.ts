import type { KeyboardEvent, MouseEvent } from 'react';

/** Makes a row or a card open on a click or Enter, except on the controls inside it and while text is being selected. */
export function opensOnClick(open: () => void) {
  return {
    tabIndex: 0,
    onClick({ target, currentTarget }: MouseEvent<HTMLElement>) {
      // A menu's or popover's clicks bubble here through React although it is drawn elsewhere.
      if (!(target instanceof Element) || !currentTarget.contains(target)) return;
      if (!target.closest('a, button, input, label, summary, [data-inert]') && getSelection()?.isCollapsed !== false)
        open();
    },
    onKeyDown(event: KeyboardEvent<HTMLElement>) {
      if (event.target !== event.currentTarget) return;
      const neighbour = {
        ArrowDown: event.currentTarget.nextElementSibling,
        ArrowUp: event.currentTarget.previousElementSibling,
      }[event.key];
      if (event.key === 'Enter') open();
      else if (neighbour instanceof HTMLElement) neighbour.focus();
      else return;
      event.preventDefault();
    },
  };
}

export function toggled(ids: ReadonlySet<string>, id: string): Set<string> {
  const next = new Set(ids);
  if (!next.delete(id)) next.add(id);
  return next;
}
