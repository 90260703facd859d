import { z } from 'zod';
import { wifiNetwork } from '../entities/site';
import { boardNamingSchema } from './board-naming';
import type { FlashFailure } from './flash-error';
import type { FlashProgress, FlashResult } from './flash-progress';
import type { ImprovStatus } from './improv/status';
import type { PortInfo } from './port';

const port = z.string().min(1).max(500);

/** What a page can ask of the station, which runs in the desktop's main process or in the page itself. */
export const stationRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('look') }),
  z.object({
    type: z.literal('flash'),
    port,
    /** Without it, the device's present configuration is built first. */
    firmware: z.string().optional(),
    /** By default, the device that the firmware was built for. */
    device: z.string().optional(),
    /** In place of `device` and `firmware`: the board becomes a new device, once it has said which board it is. */
    naming: boardNamingSchema.optional(),
    /** Refuses any other board. */
    mac: z.string().optional(),
    eraseAll: z.boolean().optional(),
    backup: z.boolean().optional(),
    check: z.boolean().optional(),
    runChecks: z.boolean().optional(),
    batch: z.string().max(100).optional(),
  }),
  z.object({ type: z.literal('back-up'), port }),
  z.object({ type: z.literal('erase'), port }),
  z.object({ type: z.literal('answer'), port, proceed: z.boolean() }),
  z.object({ type: z.literal('name'), port, name: z.string().max(2000) }),
  z.object({ type: z.literal('cancel'), port }),
  z.object({ type: z.literal('monitor'), port, baudRate: z.number().int().min(300).max(12_000_000) }),
  z.object({ type: z.literal('end-monitor'), port }),
  z.object({ type: z.literal('reset'), port }),
  z.object({ type: z.literal('improv'), port }),
  z.object({ type: z.literal('improv-scan'), port }),
  z.object({ type: z.literal('improv-join'), port, network: wifiNetwork }),
  z.object({ type: z.literal('end-improv'), port }),
]);
export type StationRequest = z.output<typeof stationRequestSchema>;
export type FlashRequest = Extract<StationRequest, { type: 'flash' }>;

/** The work on one port, or the last that ended there. */
export interface PortJob extends FlashProgress {
  /** Also its id in the core's list of jobs. */
  id: string;
  port: string;
  kind: 'flash' | 'back-up' | 'erase';
  device?: string;
  firmware?: string;
  batch?: string;
  /** Set while it waits for its firmware to be built. */
  building?: boolean;
  /** Set while the job waits to hear whether it may overwrite this device's board. */
  owner?: string;
  /** Set in a job that gives its board a new device. */
  naming?: boolean;
  /** Set while the job waits for that device's name, with what was wrong with the last one. */
  asksName?: { problem?: string };
  result?: FlashResult;
  failure?: FlashFailure;
  /** The backup's id in the firmware library. */
  backup?: string;
  /** The id of its entry in the log of flashes. */
  record?: string;
}

export const isBusy = (job?: PortJob) => job !== undefined && job.state !== 'finished' && job.state !== 'error';

/** `paused` is while the flasher has the port, `lent` while Improv has; `lost` until an unplugged board is back. */
export type MonitorState = 'open' | 'paused' | 'lent' | 'lost' | 'closed';

export type StationEvent =
  | { type: 'job'; job: PortJob }
  | { type: 'monitor'; port: string; state: MonitorState; failure?: FlashFailure }
  | { type: 'improv'; port: string; status: ImprovStatus }
  | { type: 'output'; port: string; text: string };

/** The answer to every request. */
export interface StationView {
  ports: PortInfo[];
  jobs: PortJob[];
  /** Why the ports could not be listed. */
  problem?: string;
}
