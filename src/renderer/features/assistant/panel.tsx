import { Button, CloseButton, Group, Text, Title } from '@mantine/core';
import { IconEye, IconMessage, IconMessagePlus } from '@tabler/icons-react';
import { useState } from 'react';
import { useApi } from '../../api/queries';
import { useMountedEntries } from '../../ui/assistant-context';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { clear, submit } from './asking';
import { Composer } from './composer';
import { useConversation } from './conversation';
import classes from './panel.module.css';
import { PreviewView } from './preview-view';
import { Transcript } from './transcript';
import { Welcome } from './welcome';

export default function Panel({ onClose }: { onClose(): void }) {
  const status = useApi('GET assistants');
  const connection = status.data?.connection;
  const turns = useConversation((state) => state.turns);
  const withheld = useConversation((state) => state.withheld);
  const mounted = useMountedEntries((state) => state.mounted);
  const [isPreviewing, setPreviewing] = useState(false);
  const shared = [...new Set(mounted.flatMap(({ id, label }) => (withheld.includes(id) ? [] : label)))].reverse();
  const PreviewIcon = isPreviewing ? IconMessage : IconEye;

  return (
    <>
      <div className={classes.header}>
        <Title order={2} fz="md">
          Assistant
        </Title>
        <Text size="xs" c="dimmed" truncate flex={1}>
          {status.data && (connection?.model ?? 'Search only')}
        </Text>
        <IconButton label="New conversation" icon={IconMessagePlus} onClick={clear} />
        <CloseButton aria-label="Close the assistant" onClick={onClose} />
      </div>
      {isPreviewing ? (
        <PreviewView connection={connection} />
      ) : turns.length > 0 ? (
        <Transcript turns={turns} />
      ) : (
        <div className={classes.scroller}>
          <Remote query={status}>{() => <Welcome connection={connection} />}</Remote>
        </div>
      )}
      <div className={classes.footer}>
        <Group gap={6} wrap="nowrap">
          <Text size="xs" c="dimmed" truncate flex={1} title={shared.join(', ')} data-testid="assistant-context">
            Sees: {shared.join(', ') || "the page's name"}
          </Text>
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            fz="xs"
            leftSection={<PreviewIcon size={13} />}
            onClick={() => setPreviewing(!isPreviewing)}
          >
            {isPreviewing ? 'Conversation' : 'What is sent'}
          </Button>
        </Group>
        <Composer
          placeholder={`${connection || !status.data ? 'Ask' : 'Search'}, or type / for commands`}
          onSubmit={(typed) => {
            setPreviewing(false);
            submit(typed, connection !== undefined || !status.data);
          }}
        />
      </div>
    </>
  );
}
