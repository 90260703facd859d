import { Group, Modal } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { fieldsOf, type FieldSchema } from '@shared/entities/description';
import { useEscape } from '../ui/use-escape';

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

export function RecordDialog({ title, schema, wide, tools, onClose, children }: Props) {
  const dialog = useEscape(onClose);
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
      <Modal.Content ref={dialog}>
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
