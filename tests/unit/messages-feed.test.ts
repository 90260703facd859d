import { expect, test } from 'vitest';
import { KEPT_MESSAGES, MessageFeed } from '@renderer/features/messages/message-feed';
import { topicRows } from '@renderer/features/messages/topic-rows';

const message = (topic, payload = '1', retained = false) => ({ topic, payload, at: 0, retained });
const flood = (count, payload) => Array.from({ length: count }, (_, n) => message(`flood/${n}`, payload));

test('a flood is bounded and counted, and does not push out what a filter has caught', () => {
  const feed = new MessageFeed();
  feed.setFilter({ topic: '+/door', text: 'OPEN' });
  feed.add([message('bin/door', 'open'), message('bin/door', 'shut'), message('bin/door/x', 'open')], 0);
  feed.add(flood(30_000), 7);
  expect(feed.snapshot(false)).toMatchObject({
    messages: [{ topic: 'bin/door', payload: 'open' }],
    received: 30_003,
    skipped: 7,
  });

  feed.setFilter({ topic: '', text: '' });
  const { messages, topics, topicsLeftOut } = feed.snapshot(true);
  expect([messages.length, messages[0].topic, topicsLeftOut]).toEqual([KEPT_MESSAGES, 'flood/29999', true]);
  expect(topics.length).toBeLessThanOrEqual(20_000);

  feed.add(flood(100, 'x'.repeat(1_000_000)), 0);
  const large = feed.snapshot(true);
  expect(Math.max(large.messages.length, large.topics.length)).toBeLessThan(10);
});

test('a retained replay is in the tree but not in the feed, and a closed branch is counted', () => {
  const feed = new MessageFeed();
  feed.add([message('b10/x', 'old', true), message('b2'), message('b2/s/t'), message('b2/s/u'), message('/lead')], 0);
  const { messages, topics } = feed.snapshot(true);
  expect(messages).toHaveLength(4);
  expect(
    topicRows(topics, (path) => path !== 'b2/s').map(({ path, beneath, entry }) => [path, beneath, entry?.count]),
  ).toEqual([
    ['', 1, undefined],
    ['/lead', 0, 1],
    ['b2', 2, 1],
    ['b2/s', 2, undefined],
    ['b10', 1, undefined],
    ['b10/x', 0, 0],
  ]);
});
