import { useEffect, useState } from 'react';
import { failureOf, type FlashFailure } from '@shared/flasher/flash-error';
import type { MonitorState } from '@shared/flasher/station-contract';
import { onStationEvent, tellStation } from '../station/station-client';

const KEPT_LINES = 20_000;
/** At a wrong baud rate a line may never end. */
const LONGEST_LINE = 2000;

export interface Output {
  /** The last one may still be growing. */
  lines: { text: string; at: number }[];
  dropped: number;
  /** Where they came from. */
  port?: string;
}

const NO_OUTPUT: Output = { lines: [], dropped: 0 };

/** What follows it may come from another board. */
export const REPLUGGED = '--- The board was unplugged, or its port closed ---';

function append({ lines, dropped, port }: Output, text: string): Output {
  const at = Date.now();
  const joined = (lines.at(-1)?.text ?? '') + text.replaceAll('\r', '');
  const added = joined.split('\n').flatMap((line) => line.match(new RegExp(`[^]{1,${LONGEST_LINE}}`, 'g')) ?? ['']);
  const all = [...lines.slice(0, -1), ...added.map((line) => ({ text: line, at }))];
  const excess = Math.max(0, all.length - KEPT_LINES);
  return { lines: all.slice(excess), dropped: dropped + excess, port };
}

/** Keeps a monitor on the port while the component is mounted. */
export function useMonitor(port: string | undefined, baudRate: number) {
  const [output, setOutput] = useState(NO_OUTPUT);
  const [status, setStatus] = useState<{ state: MonitorState; failure?: FlashFailure }>({ state: 'closed' });
  if (port && port !== output.port) setOutput({ ...NO_OUTPUT, port });
  useEffect(() => {
    if (!port) return;
    const stop = onStationEvent((event) => {
      if (event.type === 'output' && event.port === port) setOutput((before) => append(before, event.text));
      if (event.type !== 'monitor' || event.port !== port) return;
      setStatus(event);
      if (event.state === 'lost') setOutput((before) => append(before, `\n${REPLUGGED}\n`));
    });
    tellStation({ type: 'monitor', port, baudRate }).catch((error: unknown) =>
      setStatus({ state: 'closed', failure: failureOf(error) }),
    );
    return () => {
      stop();
      setStatus({ state: 'closed' });
      tellStation({ type: 'end-monitor', port }).catch(() => {});
    };
  }, [port, baudRate]);
  return { ...output, ...status, clear: () => setOutput({ ...NO_OUTPUT, port }) };
}
