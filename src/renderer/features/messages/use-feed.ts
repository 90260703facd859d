import { useEffect, useRef, useState } from 'react';
import { useKeptFeed } from './feed-listener';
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
  const [feed, setFeed] = useState(() => useKeptFeed.getState().feed ?? new MessageFeed());
  const hasGap = useKeptFeed((kept) => kept.hasGap);
  const [snapshot, setSnapshot] = useState(() => feed.snapshot(withTopics));
  const drawn = useRef(feed.version);

  useEffect(() => {
    useKeptFeed.setState({ feed, screen: 'open' });
    return () => useKeptFeed.setState({ screen: 'left' });
  }, [feed]);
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
      if (drawn.current !== feed.version) setSnapshot(feed.snapshot(withTopics));
      drawn.current = feed.version;
    }, DRAW_MS);
    return () => clearInterval(drawing);
  }, [feed, paused, withTopics]);

  function clear() {
    useKeptFeed.setState({ hasGap: false });
    setFeed(new MessageFeed());
  }
  return { ...snapshot, hasGap, clear, lastOf: (name: string) => feed.lastOf(name) };
}
