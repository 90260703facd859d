import { Button, Code, Group, Modal, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { copyText } from './toasts';

interface Props {
  what: 'token' | 'password';
  secret: string;
  onClose(): void;
  /** How to use it. */
  children: ReactNode;
}

/** For a secret of which the core keeps only a hash. */
export function ShownOnce({ what, secret, onClose, children }: Props) {
  return (
    <Modal opened centered closeOnClickOutside={false} onClose={onClose} title={`Copy the ${what} now`}>
      <Text size="sm" c="dimmed" mb="xs">
        It is not shown again. {children}
      </Text>
      <Code block data-testid={what} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {secret}
      </Code>
      <Group justify="flex-end" mt="md">
        <Button onClick={() => copyText(secret)}>Copy</Button>
      </Group>
    </Modal>
  );
}
