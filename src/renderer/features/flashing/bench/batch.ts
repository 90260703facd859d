import dayjs from 'dayjs';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { messageOf } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { isNativeUsb } from '@shared/flasher/adapters';
import { boardNamingSchema, type BoardNaming } from '@shared/flasher/board-naming';
import type { PortInfo } from '@shared/flasher/port';
import { isBusy } from '@shared/flasher/station-contract';
import { attempt } from '../../../ui/toasts';
import { onStationEvent, runJob, tellStation, useStation } from '../station/station-client';

/** A board on native USB leaves and comes back as it restarts, which is no new board. */
const RESTART_MS = 8000;

/** What the bench knows of a port, beside the station's job on it. */
export interface PortState {
  device?: string;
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
  /** With it, a port that has no device makes a new one of its board, by `naming`. */
  namesBoards: boolean;
  naming: BoardNaming;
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
      namesBoards: false,
      naming: { deviceDefinition: '', otaEnabled: true },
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
      partialize: ({ id, firmware, waiting, namesBoards, naming, check, runChecks, backup }) => ({
        id,
        firmware,
        waiting,
        namesBoards,
        naming,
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

const jobOn = (port: string) => useStation.getState().jobs.find((job) => job.port === port);

function deviceFor(port: string): string | undefined {
  const { portStates, waiting } = useBatch.getState();
  const device =
    portStateOf(port).device ??
    waiting.find((name) => !Object.values(portStates).some((portState) => portState.device === name));
  changePortState(port, { device });
  return device;
}

/** Never rejects: a port's failure is shown on its row, and stops no other. */
export async function flashPort(port: string): Promise<void> {
  if (isBusy(jobOn(port))) return;
  const { id: batch, firmware, namesBoards, naming, check, runChecks, backup, eraseAll } = useBatch.getState();
  const device = namesBoards ? portStateOf(port).device : deviceFor(port);
  changePortState(port, { problem: undefined });
  try {
    const isNew = namesBoards && !device;
    if (isNew && !naming.deviceDefinition) throw new Error('Choose a definition for the new devices.');
    if (!isNew && !firmware && !device) throw new Error('Choose a device for this port.');
    const { state } = await runJob({
      type: 'flash',
      port,
      firmware,
      device,
      naming: isNew ? validate(boardNamingSchema, naming) : undefined,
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

export const cancelPort = (port: string) => tellStation({ type: 'cancel', port });

/** Forgets the boards that left, and flashes those that came if the batch says so. */
export function onPortsChanged(ports: PortInfo[], before: PortInfo[]): void {
  const missingFrom = (list: PortInfo[]) => (port: PortInfo) => !list.some(({ path }) => path === port.path);
  for (const { path } of before.filter(missingFrom(ports))) {
    if (jobOn(path)?.building) void attempt(() => cancelPort(path));
    changePortState(path, { device: undefined, problem: undefined });
  }
  for (const { path, usbVendorId } of ports.filter(missingFrom(before))) {
    const isRestart = isNativeUsb({ usbVendorId }) && Date.now() - (portStateOf(path).endedAt ?? 0) < RESTART_MS;
    if (useBatch.getState().asPluggedIn && !isRestart) void flashPort(path);
  }
}
