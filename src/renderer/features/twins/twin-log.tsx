import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { LogPage } from '@shared/jobs/job';
import { api } from '../../api/client';
import { queryClient } from '../../api/queries';
import { CrashReport } from '../../ui/logs/crash-report';
import { LogView } from '../../ui/logs/log-view';

const KEPT_LINES = 1000;
const EMPTY: LogPage = { lines: [], next: 0 };

/** The end of what the compiler and the program have printed. */
export function useTwinLog(device: string): LogPage {
  const queryKey = ['twin log', device];
  const { data = EMPTY } = useQuery({
    queryKey,
    async queryFn() {
      const known = queryClient.getQueryData<LogPage>(queryKey) ?? EMPTY;
      const { lines, next } = await api('GET devices/:id/simulation/log', {
        params: { id: device },
        query: { from: known.next },
      });
      // A shorter log is that of another twin.
      return next < known.next ? EMPTY : { lines: [...known.lines, ...lines].slice(-KEPT_LINES), next };
    },
    refetchInterval: 500,
    gcTime: 0,
  });
  return data;
}

export function TwinLog({ device, height }: { device: string; height: number }) {
  const { lines, next } = useTwinLog(device);
  return <LogView label="Console" lines={lines} first={next - lines.length} height={height} empty="Nothing yet." />;
}

export function TwinCrash({ device }: { device: string }) {
  const { lines } = useTwinLog(device);
  const own = useMemo(() => lines.map((text) => ({ text, simulated: true })), [lines]);
  return <CrashReport lines={own} source={{ device }} />;
}
