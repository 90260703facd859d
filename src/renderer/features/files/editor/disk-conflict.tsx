import { Alert, Button, Group, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { CodeDiff } from '../../../ui/code-editor';
import type { Conflict } from './use-open-file';

export function DiskConflict({ conflict, text }: { conflict: Conflict; text: string }) {
  const { message, theirs } = conflict;
  return (
    <>
      <Alert color="yellow" radius={0} flex="none" icon={<IconAlertTriangle size={18} />} title="Not saved">
        <Group justify="space-between" gap="xs">
          <Text size="sm">
            {message} {theirs !== undefined && 'The disk’s version is shown first, then yours.'}
          </Text>
          <Group gap="xs">
            <Button variant="default" onClick={conflict.keepEditing}>
              Keep editing
            </Button>
            {theirs !== undefined && (
              <Button variant="default" onClick={conflict.takeTheirs}>
                Use the disk’s version
              </Button>
            )}
            <Button color="red" onClick={conflict.overwrite}>
              Save mine anyway
            </Button>
          </Group>
        </Group>
      </Alert>
      <CodeDiff original={theirs ?? ''} modified={text} />
    </>
  );
}
