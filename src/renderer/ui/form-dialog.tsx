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
        <Modal.Body>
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
