import dayjs from 'dayjs';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { FlashReport } from '@shared/entities/flash';
import { messageOf } from '@shared/api/errors';
import { isNativeUsb } from '@shared/flasher/adapters';
import type { PortInfo } from '@shared/flasher/port';
import { SIMULATED_PREFIX } from '@shared/flasher/simulated-board';
import { isBusy } from '@shared/flasher/station-contract';
import { api } from '../../../api/client';
import { attempt } from '../../../ui/toasts';
import { followBuild, startBuild } from '../library/builds';
import { onStationEvent, runJob, tellStation, useStation } from '../station/station-client';

/** A board on native USB leaves and comes back as it restarts, which is no new board. */
const RESTART_MS = 8000;

/** What the bench knows of a port, beside the station's job on it. */
export interface PortState {
  device?: string;
  /** Set while its firmware is being built. */
  building?: AbortController;
  /** Why it never got as far as the flasher. */
  problem?: string;
  endedAt?: number;
}

interface Batch {
  /** Marks this batch's entries in the flash log. */
  id: string;
  /** One firmware for every board. Without it, each device's own is built. */
  firmware?: string;
  /** Handed out in order to the ports that have no device. */
  waiting: string[];
  asPluggedIn: boolean;
  check: boolean;
  runChecks: boolean;
  backup: boolean;
  eraseAll: boolean;
  portStates: Record<string, PortState>;
}

const newBatchId = () => dayjs().format('YYYYMMDD-HHmmss');

export const useBatch = create<Batch>()(
  persist(
    (): Batch => ({
      id: newBatchId(),
      waiting: [],
      asPluggedIn: false,
      check: false,
      runChecks: true,
      backup: false,
      eraseAll: false,
      portStates: {},
    }),
    // A batch outlasts a reload and a restart; what starts or erases by itself does not.
    {
      name: 'wirebench.batch',
      partialize: ({ id, firmware, waiting, check, runChecks, backup }) => ({
        id,
        firmware,
        waiting,
        check,
        runChecks,
        backup,
      }),
    },
  ),
);

// Heard from the station, since in the desktop app a flash may have been started before a reload.
onStationEvent((event) => {
  if (event.type !== 'job' || event.job.state !== 'finished') return;
  useBatch.setState(({ waiting }) => ({ waiting: waiting.filter((name) => name !== event.job.device) }));
});

export const startNewBatch = () => useBatch.setState({ id: newBatchId() });

const portStateOf = (port: string): PortState => useBatch.getState().portStates[port] ?? {};

export const changePortState = (port: string, change: PortState) =>
  useBatch.setState(({ portStates }) => ({
    portStates: { ...portStates, [port]: { ...portStates[port], ...change } },
  }));

export const isWorking = (port: string) =>
  portStateOf(port).building !== undefined || isBusy(useStation.getState().jobs.find((job) => job.port === port));

function deviceFor(port: string): string | undefined {
  const { portStates, waiting } = useBatch.getState();
  const device =
    portStateOf(port).device ??
    waiting.find((name) => !Object.values(portStates).some((portState) => portState.device === name));
  changePortState(port, { device });
  return device;
}

async function build(port: string, device: string | undefined, batch: string): Promise<string> {
  if (!device) throw new Error('Choose a device for this port.');
  const building = new AbortController();
  const began = Date.now();
  changePortState(port, { building });
  try {
    const { firmware, failure } = await followBuild((await startBuild(device)).id, building.signal, () => {});
    if (firmware) return firmware;
    throw new Error(failure ? `${failure.message} ${failure.hint ?? ''}` : 'Its build was cancelled.');
  } catch (error) {
    const { aborted } = building.signal;
    const problem = aborted ? 'Cancelled. The build goes on under Firmware.' : messageOf(error);
    // The flasher never hears of this board, and the report must not lose it.
    const report: FlashReport = {
      result: aborted ? 'cancelled' : 'failed',
      error: `Not built. ${problem}`.slice(0, 2000),
      device,
      port,
      batch,
      simulated: port.startsWith(SIMULATED_PREFIX),
      seconds: (Date.now() - began) / 1000,
    };
    await attempt(() => api('POST flashes', { body: report }));
    throw new Error(problem, { cause: error });
  } finally {
    changePortState(port, { building: undefined });
  }
}

/** Never rejects: a port's failure is shown on its row, and stops no other. */
export async function flashPort(port: string): Promise<void> {
  if (isWorking(port)) return;
  const { id: batch, firmware: shared, check, runChecks, backup, eraseAll } = useBatch.getState();
  const device = deviceFor(port);
  changePortState(port, { problem: undefined });
  try {
    const firmware = shared ?? (await build(port, device, batch));
    const { state } = await runJob({
      type: 'flash',
      port,
      firmware,
      device,
      batch,
      check,
      runChecks,
      backup,
      eraseAll,
    });
    changePortState(port, { endedAt: state === 'finished' ? Date.now() : undefined });
  } catch (error) {
    changePortState(port, { problem: messageOf(error) });
  }
}

export async function cancelPort(port: string): Promise<void> {
  portStateOf(port).building?.abort();
  await tellStation({ type: 'cancel', port });
}

/** Forgets the boards that left, and flashes those that came if the batch says so. */
export function onPortsChanged(ports: PortInfo[], before: PortInfo[]): void {
  const missingFrom = (list: PortInfo[]) => (port: PortInfo) => !list.some(({ path }) => path === port.path);
  for (const { path } of before.filter(missingFrom(ports))) {
    portStateOf(path).building?.abort();
    changePortState(path, { device: undefined, problem: undefined });
  }
  for (const { path, usbVendorId } of ports.filter(missingFrom(before))) {
    const isRestart = isNativeUsb({ usbVendorId }) && Date.now() - (portStateOf(path).endedAt ?? 0) < RESTART_MS;
    if (useBatch.getState().asPluggedIn && !isRestart) void flashPort(path);
  }
}
