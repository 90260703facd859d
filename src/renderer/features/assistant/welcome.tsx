import { Button, Stack, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import { Link } from 'react-router';
import { EmptyState } from '../../ui/empty-state';
import { SetupHelp } from './setup-help';

export function Welcome({ hasModel }: { hasModel: boolean }) {
  if (hasModel) {
    return (
      <EmptyState
        icon={IconSparkles}
        title="Ask about this page"
        hint="It can look things up and propose changes. Nothing changes until you apply it. Type / for this page's commands."
      />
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
