import { useVirtualizer } from '@tanstack/react-virtual';
import { useState, type ReactNode } from 'react';
import classes from './messages.module.css';

const LINE_HEIGHT = 30;

interface Props {
  label: string;
  count: number;
  onScroll?(top: number): void;
  children(index: number): ReactNode;
}

/** Lines of one height, of which only those in view are drawn. */
export function VirtualLines({ label, count, onScroll, children }: Props) {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const virtual = useVirtualizer({
    count,
    getScrollElement: () => scroller,
    estimateSize: () => LINE_HEIGHT,
    overscan: 5,
  });
  return (
    <div
      ref={setScroller}
      className={classes.lines}
      onScroll={({ currentTarget }) => onScroll?.(currentTarget.scrollTop)}
    >
      <div role="list" aria-label={label} style={{ position: 'relative', height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            role="listitem"
            style={{ position: 'absolute', insetInline: 0, top: start, height: LINE_HEIGHT }}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
