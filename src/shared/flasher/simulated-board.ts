import { z } from 'zod';
import { CHIP_FAMILIES } from '../definitions/chips';
import { BOARD_FAULT_NAMES } from './board-faults';

export const simulatedBoardSchema = z.object({
  chip: z.enum(CHIP_FAMILIES),
  faults: z.array(z.enum(BOARD_FAULT_NAMES)).default([]),
  /** It comes with a firmware, and so speaks Improv without being flashed. */
  improv: z.boolean().optional(),
});

export interface SimulatedBoardInfo extends z.output<typeof simulatedBoardSchema> {
  id: string;
  mac: string;
}

export const SIMULATED_PASSWORD = 'simulated-password';

/** What a simulated board pretends to be in range of. One without a signal is hidden. */
export const SIMULATED_NETWORKS = [
  { ssid: 'Simulated workshop', password: SIMULATED_PASSWORD, signal: -48 },
  { ssid: 'Simulated guests', password: '', signal: -71 },
  { ssid: 'Simulated hidden', password: SIMULATED_PASSWORD },
];

export const SIMULATED_PREFIX = 'simulated:';

export const simulatedPortInfo = ({ id, chip }: Pick<SimulatedBoardInfo, 'id' | 'chip'>) => ({
  path: SIMULATED_PREFIX + id,
  label: `Simulated ${chip} board`,
  simulated: true,
});

/** The websocket that is a page's cable to a simulated board. Binary frames are the bytes; text frames are JSON. */
export const BOARD_SOCKET = 'simulated-board';

const baudRate = z.number().int().positive();

export const boardSocketRequestSchema = z.union([
  z.object({ open: z.object({ token: z.string(), board: z.string(), baudRate }) }),
  z.object({ lines: z.object({ dtr: z.boolean(), rts: z.boolean() }) }),
  z.object({ baudRate }),
]);
export type BoardSocketRequest = z.output<typeof boardSocketRequestSchema>;
