import { z } from 'zod';
import { CHIP_FAMILIES } from '../devices/configuration';
import { BOARD_FAULT_NAMES } from './board-faults';

export const simulatedBoardSchema = z.object({
  chip: z.enum(CHIP_FAMILIES),
  faults: z.array(z.enum(BOARD_FAULT_NAMES)).default([]),
});

export interface SimulatedBoardInfo extends z.output<typeof simulatedBoardSchema> {
  id: string;
  mac: string;
}

export const SIMULATED_PREFIX = 'simulated:';

export const simulatedPortInfo = ({ id, chip }: Pick<SimulatedBoardInfo, 'id' | 'chip'>) => ({
  path: SIMULATED_PREFIX + id,
  label: `Simulated ${chip} board`,
  simulated: true,
});
