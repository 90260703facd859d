import { Group, Modal } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { mayDiscard, UnsavedScopeContext, useUnsavedGuard, type UnsavedScope } from './unsaved-work';
import { useEscape } from './use-escape';
import { useIsPhoneWidth } from './use-window-width';

export interface FormDialogProps {
  title: string;
  size?: number;
  tools?: ReactNode;
  /** Something was typed that no form inside reports through `useUnsavedGuard`. */
  dirty?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** The focus would start on the close button, where a typed space closes the dialog. A field with a list would open it. */
function startInEmptyField(body: HTMLElement | null) {
  const first = body?.querySelector('input');
  if (first?.value !== '' || body!.querySelector('[data-autofocus]')) return;
  if (first.matches(':read-write:not([aria-haspopup])')) first.toggleAttribute('data-autofocus', true);
}

/** A dialog to type in. Escape, its close button and a click beside it all ask before typing is lost. */
export function FormDialog({ title, size, tools, dirty = false, onClose, children }: FormDialogProps) {
  const [scope] = useState<UnsavedScope>(() => new Set());
  const close = async () => (await mayDiscard(scope)) && onClose();
  const dialog = useEscape(close);
  const fullScreen = useIsPhoneWidth();
  return (
    <Modal.Root opened onClose={close} closeOnEscape={false} fullScreen={fullScreen} size={size}>
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content ref={dialog}>
        <Modal.Header role="none">
          <Modal.Title fw={600}>{title}</Modal.Title>
          <Group gap={4} wrap="nowrap">
            {tools}
            <Modal.CloseButton aria-label="Close" />
          </Group>
        </Modal.Header>
        <Modal.Body ref={startInEmptyField}>
          <UnsavedScopeContext value={scope}>
            {dirty && <Unsaved />}
            {children}
          </UnsavedScopeContext>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}

function Unsaved() {
  useUnsavedGuard(true);
  return null;
}
