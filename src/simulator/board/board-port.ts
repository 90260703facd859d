import type { Port } from '@shared/flasher/port';
import { simulatedPortInfo } from '@shared/flasher/simulated-board';
import type { SimulatedBoard } from './board';

/** A board in the same process, as a port. */
export function boardPort(id: string, board: SimulatedBoard): Port {
  return {
    info: simulatedPortInfo({ id, chip: board.chip }),
    async open(baudRate, listener) {
      if (board.isConnected) throw new Error('This simulated board is in use in another window.');
      return board.connect(listener, baudRate);
    },
  };
}
