import { useElementSize } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useState, type ReactNode } from 'react';
import classes from './data-view.module.css';

const SPACING = 20;

interface Props<T> {
  items: T[];
  minWidth?: number;
  /** Draws one card, with its own key. */
  children(item: T): ReactNode;
}

/** Cards in as many columns as fit, of which only those near the view are drawn. */
export function CardGrid<T>({ items, minWidth = 400, children }: Props<T>) {
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const { ref, width } = useElementSize<HTMLDivElement>();
  const columns = Math.max(1, Math.floor((width + SPACING) / (minWidth + SPACING)));
  const virtual = useVirtualizer({
    count: Math.ceil(items.length / columns),
    getScrollElement: () => scroller,
    estimateSize: () => 220,
    overscan: 3,
  });
  return (
    <div ref={setScroller} className={`${classes.scroller} ${classes.grid}`}>
      <div ref={ref} style={{ position: 'relative', height: virtual.getTotalSize() }}>
        {width > 0 &&
          virtual.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              ref={virtual.measureElement}
              data-index={index}
              className={classes.gridRow}
              style={{
                top: start,
                gap: SPACING,
                paddingBottom: SPACING,
                gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
              }}
            >
              {items.slice(index * columns, (index + 1) * columns).map(children)}
            </div>
          ))}
      </div>
    </div>
  );
}
