import { useEffect, useRef } from 'react';
import type { Turn } from './conversation';
import classes from './panel.module.css';
import { TurnView } from './turn-view';

const NEAR_END = 40;

/** Follows an answer as it grows, unless the user has scrolled up. Search results are read from their top. */
export function Transcript({ turns }: { turns: Turn[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const latest = turns.at(-1);
  const isSearch = latest?.events[0]?.type === 'search-results';
  useEffect(() => {
    const box = scroller.current!;
    const content = box.firstElementChild!;
    if (isSearch) {
      content.lastElementChild?.scrollIntoView({ block: 'start' });
      return undefined;
    }
    let height = 0;
    const observer = new ResizeObserver(() => {
      if (height - box.scrollTop - box.clientHeight < NEAR_END) box.scrollTo({ top: box.scrollHeight });
      height = box.scrollHeight;
    });
    observer.observe(content);
    return () => observer.disconnect();
  }, [latest?.id, isSearch]);

  return (
    <div ref={scroller} role="log" aria-label="Conversation" tabIndex={0} className={classes.scroller}>
      <div className={classes.turns}>
        {turns.map((turn) => (
          <TurnView key={turn.id} turn={turn} isLast={turn === latest} />
        ))}
      </div>
    </div>
  );
}
