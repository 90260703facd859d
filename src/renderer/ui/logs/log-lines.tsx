import { Box, Text } from '@mantine/core';
import dayjs from 'dayjs';
import type { LogLine } from '@shared/low-code/code-items';

const COLOURS = { info: undefined, warn: 'yellow', error: 'red' };

/** What a user's code has logged. The reversed column keeps the view at the newest line. */
export function LogLines({ lines, maxHeight }: { lines: LogLine[]; maxHeight: number }) {
  return (
    <Box
      role="log"
      aria-label="Log"
      tabIndex={0}
      mah={maxHeight}
      display="flex"
      style={{ flexDirection: 'column-reverse', overflow: 'auto' }}
    >
      <div>
        {lines.map(({ at, level, text }, index) => (
          <Text
            key={index}
            size="xs"
            ff="monospace"
            c={COLOURS[level]}
            style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
          >
            <Text span inherit c="dimmed">
              {dayjs(at).format('HH:mm:ss')}
            </Text>{' '}
            {text}
          </Text>
        ))}
      </div>
    </Box>
  );
}
