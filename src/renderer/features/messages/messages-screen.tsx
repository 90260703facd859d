import { Button, Group, SegmentedControl, Text, TextInput } from '@mantine/core';
import {
  IconDownload,
  IconEraser,
  IconFilter,
  IconMessage,
  IconPlayerPause,
  IconPlayerPlay,
  IconSend,
} from '@tabler/icons-react';
import { useState } from 'react';
import { isTopicFilter } from '@shared/broker/topics';
import { addressOf } from '@shared/links/mqtt-topics';
import { useApi } from '../../api/queries';
import { ActionMenu } from '../../data-view/action-menu';
import { useAssistantContext } from '../../ui/assistant-context';
import { EmptyState } from '../../ui/empty-state';
import { formatCount } from '../../ui/format';
import { Screen } from '../../ui/screen';
import { useSearchScope } from '../../ui/search-scope';
import { useUrlParams } from '../../ui/url-params';
import { BrokerWarnings } from '../broker';
import { messagesEntry } from './assistant-entry';
import { exportMessages } from './export-messages';
import { FeedList } from './feed-list';
import { AWAY_MINUTES } from './feed-listener';
import type { FeedMessage } from './message-feed';
import classes from './messages.module.css';
import { PublishDialog } from './publish-dialog';
import { TopicDetails } from './topic-details';
import { TopicTree } from './topic-tree';
import { useFeed } from './use-feed';

const VIEWS = [
  { value: 'feed', label: 'Feed' },
  { value: 'topics', label: 'Topics' },
];

export default function MessagesScreen() {
  const [params, changeParams] = useUrlParams();
  const [topic, setTopic] = useState(params.get('topic') ?? '');
  const text = params.get('search') ?? '';
  const view = params.get('view') === 'topics' ? 'topics' : 'feed';
  const [paused, setPaused] = useState(false);
  const [selected, setSelected] = useState<{ topic: string; message?: FeedMessage }>();
  const [draft, setDraft] = useState<{ topic: string; payload: string }>();
  const feed = useFeed({ topic: topic.trim(), text, paused, watched: selected?.topic, withTopics: view === 'topics' });
  useSearchScope('messages');

  const devices = useApi('GET fleet', { refetchInterval: 5000 }).data?.devices ?? [];
  const simulated = new Set(devices.filter((device) => device.simulated).map(({ name }) => name));
  const isSimulated = (message: { topic: string; simulated?: boolean }) =>
    message.simulated ?? simulated.has(addressOf(message.topic).device);
  const shown = view === 'feed' ? feed.messages : feed.topics;
  useAssistantContext(messagesEntry(view === 'feed' ? feed.messages : feed.topics, isSimulated));
  const save = (format: 'csv' | 'json') => () =>
    exportMessages(view === 'feed' ? feed.messages : feed.topics.map(({ last }) => last), format, isSimulated);

  const tally = [
    `${formatCount(feed.received)} received`,
    view === 'feed' && feed.dropped > 0 && `${formatCount(feed.dropped)} older ones let go`,
    view === 'topics' && feed.topicsLeftOut && 'the quietest topics let go',
    (feed.skipped > 0 || feed.dropped > 0) && `${formatCount(feed.skipped)} skipped`,
    feed.hasGap && `not listening while you were away for over ${AWAY_MINUTES} minutes`,
    paused && 'paused',
  ];
  const Pause = paused ? IconPlayerPlay : IconPlayerPause;
  const actions = (
    <>
      <Button variant="default" leftSection={<Pause size={14} />} onClick={() => setPaused(!paused)}>
        {paused ? 'Resume' : 'Pause'}
      </Button>
      <ActionMenu
        label="More actions"
        target={undefined}
        actions={[
          { label: 'Export as CSV', icon: IconDownload, run: save('csv') },
          { label: 'Export as JSON', icon: IconDownload, run: save('json') },
          { label: 'Clear the screen', icon: IconEraser, run: feed.clear },
        ]}
      />
      <Button
        leftSection={<IconSend size={14} />}
        onClick={() => setDraft({ topic: selected?.topic ?? '', payload: '' })}
      >
        Publish
      </Button>
    </>
  );

  return (
    <Screen fill title="Messages" count={shown.length} actions={actions}>
      <BrokerWarnings inset />
      <Group gap="xs" className={classes.toolbar}>
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={VIEWS}
          value={view}
          onChange={(next) => changeParams({ view: next })}
        />
        <TextInput
          size="xs"
          flex="1 1 160px"
          maw={340}
          aria-label="Topic filter"
          placeholder="Topic, or a filter such as +/sensor/#"
          leftSection={<IconFilter size={14} />}
          value={topic}
          error={/[+#]/.test(topic) && !isTopicFilter(topic.trim()) && '+ and # must be whole levels, and # the last'}
          onChange={({ target }) => {
            setTopic(target.value);
            changeParams({ topic: target.value }, { replace: true });
          }}
        />
        <Text size="xs" c="dimmed" ml="auto" data-testid="tally">
          {tally.filter(Boolean).join(' · ')}
        </Text>
      </Group>
      <div className={classes.panes}>
        {shown.length === 0 ? (
          <EmptyState
            icon={IconMessage}
            title="Waiting for messages"
            hint={
              topic || text
                ? 'None has matched the filter yet.'
                : 'They appear here as they arrive. Retained values are under Topics.'
            }
          />
        ) : view === 'feed' ? (
          <FeedList
            messages={feed.messages}
            selectedId={selected?.message?.id}
            isSimulated={isSimulated}
            onScrollAway={() => setPaused(true)}
            onSelect={(message) => setSelected({ topic: message.topic, message })}
          />
        ) : (
          <TopicTree
            entries={feed.topics}
            selected={selected?.topic}
            isSimulated={(name) => isSimulated({ topic: name })}
            onSelect={(name) => setSelected({ topic: name })}
          />
        )}
        {selected && (
          <TopicDetails
            key={selected.topic}
            topic={selected.topic}
            message={selected.message ?? feed.lastOf(selected.topic)?.last}
            history={feed.watched}
            simulated={isSimulated(selected.message ?? selected)}
            onPublish={(payload) => setDraft({ topic: selected.topic, payload })}
            onClose={() => setSelected(undefined)}
          />
        )}
      </div>
      {draft && <PublishDialog initial={draft} onClose={() => setDraft(undefined)} />}
    </Screen>
  );
}
