import { ActionIcon, Tooltip } from '@mantine/core';
import { useOs, useWindowEvent } from '@mantine/hooks';
import { IconSparkles } from '@tabler/icons-react';
import { lazy, Suspense, useRef } from 'react';
import { Loading } from '../../ui/loading';
import { setOpen, useConversation } from './conversation';
import classes from './dock.module.css';

// With the Markdown renderer, it loads when it is first opened.
const Panel = lazy(() => import('./panel'));

export function Launcher() {
  const isOpen = useConversation((state) => state.isOpen);
  return (
    <Tooltip label={`Assistant (${useOs() === 'macos' ? '⌘' : 'Ctrl'} J)`}>
      <ActionIcon
        size="lg"
        aria-label="Assistant"
        aria-expanded={isOpen}
        {...(isOpen && { variant: 'light', color: 'indigo' })}
        onClick={() => setOpen(!isOpen)}
      >
        <IconSparkles size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

/** The panel's place: beside the screen, and beside any dialog, which makes room for it. */
export function Dock() {
  const isOpen = useConversation((state) => state.isOpen);
  const panel = useRef<HTMLDivElement>(null);
  const cameFrom = useRef<HTMLElement>(null);

  function close() {
    setOpen(false);
    cameFrom.current?.focus();
  }

  // Mounted before any dialog, so it hears of Escape first, and can keep it from closing the dialog too.
  useWindowEvent(
    'keydown',
    (event) => {
      const isInside = event.target instanceof Node && panel.current?.contains(event.target);
      const isShortcut =
        (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === 'j';
      if (!isShortcut && !(isInside && event.key === 'Escape' && !event.isComposing)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (isInside) close();
      else if (isOpen) panel.current?.querySelector('textarea')?.focus();
      else setOpen(true);
    },
    { capture: true },
  );

  if (!isOpen) {
    return (
      <ActionIcon
        className={classes.tab}
        variant="default"
        aria-label="Assistant beside this dialog"
        onClick={() => setOpen(true)}
      >
        <IconSparkles size={14} />
      </ActionIcon>
    );
  }
  return (
    <div className={classes.place}>
      <div
        ref={panel}
        role="dialog"
        aria-label="Assistant"
        tabIndex={-1}
        className={classes.panel}
        onFocus={({ relatedTarget, currentTarget }) => {
          if (relatedTarget instanceof HTMLElement && !currentTarget.contains(relatedTarget))
            cameFrom.current = relatedTarget;
        }}
        // On a phone it covers the screen that a link has just opened.
        onClick={({ target, currentTarget }) => {
          const isCovering = currentTarget.offsetLeft === 0;
          if (isCovering && target instanceof Element && target.closest('a[href^="/admin/"]')) setOpen(false);
        }}
        // An open dialog cancels every scroll outside itself that reaches the document.
        onWheel={(event) => event.stopPropagation()}
        onTouchMove={(event) => event.stopPropagation()}
      >
        <Suspense fallback={<Loading />}>
          <Panel onClose={close} />
        </Suspense>
      </div>
    </div>
  );
}
