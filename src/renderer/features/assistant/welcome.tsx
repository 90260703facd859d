import { Button, Stack, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import { Link } from 'react-router';
import type { AssistantStatus } from '@shared/assistant/protocol';
import { EmptyState } from '../../ui/empty-state';
import { SetupHelp } from './setup-help';

export function Welcome({ connection }: Pick<AssistantStatus, 'connection'>) {
  if (connection) {
    const can = connection.tools
      ? 'It can look things up and propose changes. Nothing changes until you apply it.'
      : 'Its tools are off, so it knows only what the page shows.';
    return (
      <EmptyState icon={IconSparkles} title="Ask about this page" hint={`${can} Type / for this page's commands.`} />
    );
  }
  return (
    <Stack gap="sm" align="flex-start">
      <Text fw={600}>No model is set up</Text>
      <Text size="sm">Until one is, questions are answered by searching the docs, your resources and this page.</Text>
      <SetupHelp />
      <Button component={Link} to="/admin/settings?section=assistant">
        Set up a model
      </Button>
    </Stack>
  );
}
