import { Text } from '@mantine/core';
import { useLayoutEffect, useRef } from 'react';
import { useAssistantContext } from '../assistant-context';
import { logEntry } from '../assistant-entries';
import { formatCount } from '../format';
import { LogLine } from './log-line';
import classes from './log-view.module.css';

const SHOWN_LINES = 2000;

interface Props {
  label: string;
  lines: string[];
  /** The number of the first line, where older ones have been dropped. */
  first?: number;
  height?: number;
  empty?: string;
}

/** A program's or a board's output. It follows the end, unless the user has scrolled up. */
export function LogView({ label, lines, first = 0, height, empty }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useAssistantContext(logEntry(label, () => lines));
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });
  const hidden = Math.max(0, lines.length - SHOWN_LINES);
  return (
    <div
      ref={box}
      role="log"
      aria-label={label}
      aria-live="off"
      tabIndex={0}
      className={classes.log}
      style={{ height }}
      onScroll={({ currentTarget: log }) =>
        (following.current = log.scrollHeight - log.scrollTop < log.clientHeight + 24)
      }
    >
      {(hidden > 0 || lines.length === 0) && (
        <Text inherit c="dimmed">
          {hidden > 0 ? `${formatCount(hidden)} earlier lines are not shown.` : empty}
        </Text>
      )}
      {lines.slice(hidden).map((text, at) => (
        <LogLine key={first + hidden + at} text={text} />
      ))}
    </div>
  );
}
