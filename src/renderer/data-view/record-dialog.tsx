import { Group, Modal } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { fieldsOf, type FieldSchema } from '@shared/entities/description';

const COLUMN = 350;
const COLUMN_MARGIN = 30;
const FRAME = 50;

interface Props {
  title: string;
  /** A form with few, plain fields gets one column. */
  schema: FieldSchema;
  wide?: boolean;
  tools?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** Escape goes to the dialog that has the focus, not to every one that is open beneath it. */
function isOwnEscape({ key, target, currentTarget }: React.KeyboardEvent<HTMLElement>): boolean {
  if (key !== 'Escape' || !(target instanceof Element)) return false;
  return currentTarget.contains(target) && !target.closest('[data-mantine-stop-propagation="true"], .monaco-editor');
}

export function RecordDialog({ title, schema, wide, tools, onClose, children }: Props) {
  const fullScreen = useMediaQuery('(width < 36em)', undefined, { getInitialValueInEffect: false });
  const fields = fieldsOf(schema).map(([, field]) => field);
  const twoColumns = wide || fields.length > 4 || fields.some((field) => field.type === 'object' || field.size === 2);
  return (
    <Modal.Root
      opened
      onClose={onClose}
      closeOnEscape={false}
      fullScreen={fullScreen}
      size={twoColumns ? 2 * COLUMN + COLUMN_MARGIN + FRAME : COLUMN + 2 * FRAME}
    >
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content onKeyDown={(event) => isOwnEscape(event) && onClose()}>
        <Modal.Header role="none">
          <Modal.Title fw={600}>{title}</Modal.Title>
          <Group gap={4} wrap="nowrap">
            {tools}
            <Modal.CloseButton aria-label="Close" />
          </Group>
        </Modal.Header>
        <Modal.Body>{children}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
