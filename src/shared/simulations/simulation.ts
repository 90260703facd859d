import { z } from 'zod';
import type { Subsystem } from '../definitions/subsystem';
import type { TwinView } from '../twins/twin';

export const faultsSchema = z.object({
  flatBattery: z.boolean().default(false),
  missedKeepAlives: z.boolean().default(false),
  droppedOff: z.boolean().default(false),
});

export type Faults = z.output<typeof faultsSchema>;

export const simulatedClientId = (name: string) => `${name}-simulated`;
export const isSimulatedClient = (clientId: string) => clientId.endsWith('-simulated');

/** The on/off inputs, such as buttons: those that no action sets. */
export const pressableInputs = (subsystems: Subsystem[]) =>
  subsystems.flatMap(({ monitors, actions }) =>
    monitors.filter(
      ({ name, reading }) => reading.kind === 'binary' && !actions.some(({ monitor }) => monitor === name),
    ),
  );

/** All that a virtual device needs to stand in for a real one. */
export interface VirtualDevicePlan {
  name: string;
  password: string;
  version: string;
  subsystems: Subsystem[];
}

/** The light virtual device, or a twin that runs the real firmware. */
export const ENGINES = ['virtual', 'firmware'] as const;

export interface Simulation {
  running: boolean;
  engine?: (typeof ENGINES)[number];
  faults: Faults;
  /** Why it cannot connect, or why a twin does not run. */
  problem?: string;
  twin?: TwinView;
}
