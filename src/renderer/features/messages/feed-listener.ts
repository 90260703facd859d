import { useEffect } from 'react';
import { create } from 'zustand';
import { useTopic } from '../../api/live-bus';
import type { MessageFeed } from './message-feed';

/** Hearing every topic costs the core work, so a window that has long left the screen stops. */
export const AWAY_MINUTES = 30;

interface KeptFeed {
  /** From the first visit to the screen. */
  feed?: MessageFeed;
  screen: 'open' | 'left' | 'long left';
  hasGap: boolean;
}

export const useKeptFeed = create<KeptFeed>(() => ({ screen: 'long left', hasGap: false }));

/** Fills the feed from the shell, so that what a switch on another screen sent is there on coming back. */
export function FeedListener() {
  const { feed, screen } = useKeptFeed();
  useTopic(screen === 'long left' ? undefined : '#', (messages, skipped) => feed?.add(messages, skipped));
  useEffect(() => {
    if (screen !== 'left') return undefined;
    const timer = setTimeout(() => useKeptFeed.setState({ screen: 'long left', hasGap: true }), AWAY_MINUTES * 60_000);
    return () => clearTimeout(timer);
  }, [screen]);
  return null;
}
