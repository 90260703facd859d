import { Button, Group, Stack, TextInput } from '@mantine/core';
import { IconTerminal2 } from '@tabler/icons-react';
import { useState } from 'react';
import { useApi } from '../../../api/queries';
import { useAssistantContext } from '../../../ui/assistant-context';
import { logEntry } from '../../../ui/assistant-entries';
import { CrashReport } from '../../../ui/logs/crash-report';
import { EmptyState } from '../../../ui/empty-state';
import { formatDate } from '../../../ui/format';
import { OnlyFor } from '../../../ui/only-for';
import { Remote } from '../../../ui/remote';
import { copyText } from '../../../ui/toasts';
import classes from '../devices.module.css';
import { withoutColours } from '@shared/text/colours';

const LONGEST_LINE = 2000;

export function LogTab({ name }: { name: string }) {
  const [filter, setFilter] = useState('');
  const [paused, setPaused] = useState(false);
  const log = useApi('GET devices/:id/log', { params: { id: name }, live: paused ? undefined : `${name}/debug` });
  useAssistantContext(log.data && logEntry('Device log', () => log.data.map(({ text }) => text)));
  return (
    <Remote query={log}>
      {(all) => {
        if (all.length === 0)
          return (
            <EmptyState
              icon={IconTerminal2}
              title="No log lines yet"
              hint={`What the device publishes on ${name}/debug appears here.`}
            />
          );
        const lines = all
          .map(({ ts, text, simulated }) => ({
            time: formatDate(ts) + (simulated ? ' simulated' : ''),
            text: withoutColours(text.slice(0, LONGEST_LINE)),
          }))
          .filter(({ text }) => text.toLowerCase().includes(filter.toLowerCase()));
        return (
          <Stack gap="xs">
            <Group gap="xs">
              <TextInput
                size="xs"
                flex={1}
                maw={320}
                aria-label="Filter the log"
                placeholder="Filter"
                value={filter}
                onChange={({ target }) => setFilter(target.value)}
              />
              <Button variant="default" onClick={() => setPaused(!paused)}>
                {paused ? 'Resume' : 'Pause'}
              </Button>
              <Button
                variant="default"
                onClick={() => copyText(lines.map(({ time, text }) => `${time} ${text}`).join('\n'))}
              >
                Copy
              </Button>
            </Group>
            <OnlyFor access="flashBoards">
              <CrashReport lines={all.map(({ ts, ...line }) => ({ ...line, at: ts }))} source={{ device: name }} />
            </OnlyFor>
            <div className={classes.log} role="log" aria-live="off" aria-label={`Log of ${name}`} tabIndex={0}>
              <div>
                {lines.map(({ time, text }, index) => (
                  <div key={index} data-level={/^\[([EW])\]/.exec(text)?.[1]}>
                    <time>{time}</time> {text}
                  </div>
                ))}
              </div>
            </div>
          </Stack>
        );
      }}
    </Remote>
  );
}
