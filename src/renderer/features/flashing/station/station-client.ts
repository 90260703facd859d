import { useEffect } from 'react';
import { create } from 'zustand';
import type { ChipFamily } from '@shared/definitions/chips';
import { messageOf } from '@shared/api/errors';
import { failureOf } from '@shared/flasher/flash-error';
import type { ImprovIdentity } from '@shared/flasher/improv/status';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import {
  isBusy,
  type PortJob,
  type StationEvent,
  type StationRequest,
  type StationView,
} from '@shared/flasher/station-contract';
import { api } from '../../../api/client';
import { desktop } from '../../../api/desktop';
import { refresh } from '../../../api/queries';
import { useSession } from '../../../api/session';

const LOOK_EVERY_MS = 1000;

/** `ports` is absent until the first look. */
export const useStation = create<Partial<StationView> & { jobs: PortJob[] }>(() => ({ jobs: [] }));

/** What boards said of themselves by Improv, by port. It is kept only while the ports are watched for another board. */
export const useIdentities = create<Record<string, ImprovIdentity | undefined>>(() => ({}));

const listeners = new Set<(event: StationEvent) => void>();

export function onStationEvent(listener: (event: StationEvent) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

const connecting = (async () => {
  const station = desktop?.station ?? (await import('./page-station')).pageStation();
  station.listen((event) => {
    if (event.type === 'job') {
      useStation.setState(({ jobs }) => ({ jobs: [...jobs.filter(({ port }) => port !== event.job.port), event.job] }));
      useIdentities.setState({ [event.job.port]: undefined });
    }
    if (event.type === 'improv') useIdentities.setState({ [event.port]: event.status.board });
    for (const listener of listeners) listener(event);
  });
  return station;
})();

// In the desktop app a flash outlives its page, and the main process asks before it quits.
if (!desktop)
  addEventListener('beforeunload', (event) => useStation.getState().jobs.some(isBusy) && event.preventDefault());

export async function tellStation(request: StationRequest): Promise<StationView> {
  return (await connecting).send(useSession.getState().token ?? '', request).catch((error: unknown) => {
    // Electron puts its own words before an error that crosses IPC.
    throw new Error(messageOf(error).replace(/^Error invoking remote method '.*?': \w+: /, ''));
  });
}

export async function lookForPorts(): Promise<void> {
  const view = await tellStation({ type: 'look' }).catch((error: unknown) => ({ problem: messageOf(error) }));
  const { ports, jobs, problem } = useStation.getState();
  if (JSON.stringify(view) !== JSON.stringify({ ports, jobs, problem }))
    useStation.setState({ problem: undefined, ...view });
  const isThere = (port: string) => useStation.getState().ports?.some(({ path }) => path === port);
  for (const [port, identity] of Object.entries(useIdentities.getState()))
    if (identity && !isThere(port)) useIdentities.setState({ [port]: undefined });
}

/** The station's ports and jobs, kept current while the component is mounted. */
export function useLivePorts() {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let mounted = true;
    const look = () => lookForPorts().then(() => void (mounted && (timer = setTimeout(look, LOOK_EVERY_MS))));
    useIdentities.setState({}, true);
    void look();
    return () => {
      mounted = false;
      clearTimeout(timer);
    };
  }, []);
  return useStation();
}

/** Starts a job and follows it to its end. */
export function runJob(
  request: Extract<StationRequest, { type: PortJob['kind'] }>,
  onProgress?: (job: PortJob) => void,
): Promise<PortJob> {
  return new Promise((resolve, reject) => {
    const stop = onStationEvent((event) => {
      if (event.type !== 'job' || event.job.port !== request.port) return;
      onProgress?.(event.job);
      if (isBusy(event.job)) return;
      stop();
      resolve(event.job);
    });
    tellStation(request).catch((error: unknown) => {
      stop();
      reject(error);
    });
  });
}

/** Tells a flash from its first moment. One that cannot start is told as a job that failed. */
export async function followFlash(
  request: Extract<StationRequest, { type: 'flash' }>,
  show: (job: PortJob) => void,
): Promise<void> {
  const starting: PortJob = { id: '', kind: 'flash', port: request.port, state: 'initializing', message: 'Starting' };
  show(starting);
  await runJob(request, show).catch((error: unknown) =>
    show({ ...starting, state: 'error', failure: failureOf(error) }),
  );
}

/** Gives the new board's port. */
export async function plugInSimulatedBoard(chip: ChipFamily, improv?: boolean): Promise<string> {
  const { id } = await api('POST simulatedboards', { body: { chip, improv } });
  await Promise.all([lookForPorts(), refresh('simulatedboards')]);
  return SIMULATED_PREFIX + id;
}
