import { useEffect, useRef, useState } from 'react';
import { useTopic } from '../../api/live-bus';
import { MessageFeed, type FeedFilter } from './message-feed';

/** However fast messages come, the screen is drawn no more often than this. */
const DRAW_MS = 250;

interface Options extends FeedFilter {
  watched?: string;
  withTopics: boolean;
  paused: boolean;
}

/** Follows every topic. While paused it still collects, but what is shown stands still. */
export function useFeed({ topic, text, watched, withTopics, paused }: Options) {
  const [feed, setFeed] = useState(() => new MessageFeed());
  const [snapshot, setSnapshot] = useState(() => feed.snapshot(withTopics));
  const hasNews = useRef(false);

  useTopic('#', (messages, skipped) => {
    feed.add(messages, skipped);
    hasNews.current = true;
  });
  useEffect(() => {
    feed.setFilter({ topic, text });
    setSnapshot(feed.snapshot(withTopics));
  }, [feed, topic, text, withTopics]);
  useEffect(() => {
    feed.watch(watched);
    setSnapshot((shown) => ({ ...shown, watched: feed.snapshot(false).watched }));
  }, [feed, watched]);
  useEffect(() => {
    if (paused) return undefined;
    const drawing = setInterval(() => {
      if (hasNews.current) setSnapshot(feed.snapshot(withTopics));
      hasNews.current = false;
    }, DRAW_MS);
    return () => clearInterval(drawing);
  }, [feed, paused, withTopics]);

  return { ...snapshot, lastOf: (name: string) => feed.lastOf(name), clear: () => setFeed(new MessageFeed()) };
}
