import type { z } from 'zod';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { AppError, notFound } from '@shared/api/errors';
import type { Port } from '@shared/flasher/port';
import { BOARD_SOCKET, simulatedBoardSchema, type SimulatedBoardInfo } from '@shared/flasher/simulated-board';
import { SimulatedBoard } from '@simulator/board/board';
import { boardPort } from '@simulator/board/board-port';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import { serveBoardSocket } from './board-socket';

const MAX_BOARDS = 16;

const hexByte = (value: number) => value.toString(16).padStart(2, '0');

/** The built-in simulated boards. They live in memory, and one ESP32 is there from the start. */
export function startSimulatedBoards(context: FeatureContext) {
  const boards = new Map<string, SimulatedBoard>();

  function boardOf(id: string): SimulatedBoard {
    const board = boards.get(id);
    if (!board) throw notFound('That simulated board is unplugged.');
    return board;
  }

  function infoOf(id: string): SimulatedBoardInfo {
    const { chip, mac, faults } = boardOf(id);
    return { id, chip, mac, faults: [...faults] };
  }

  function plugIn({ chip, faults, improv }: z.output<typeof simulatedBoardSchema>): SimulatedBoardInfo {
    if (boards.size >= MAX_BOARDS)
      throw new AppError(409, 'too_many', `At most ${MAX_BOARDS} simulated boards. Unplug one first.`);
    let number = 1;
    while (boards.has(String(number))) number++;
    // The same place always holds the same board, so passports do not pile up.
    const mac = `02:00:00:00:${hexByte(CHIP_FAMILIES.indexOf(chip))}:${hexByte(number)}`;
    boards.set(String(number), new SimulatedBoard({ chip, faults, improv, mac, throttle: true }));
    return infoOf(String(number));
  }

  const list = () => [...boards.keys()].map(infoOf);
  const portOf = (id: string): Port => boardPort(id, boardOf(id));

  plugIn({ chip: 'ESP32', faults: [] });
  context.onDispose(() => boards.forEach((board) => board.unplug()));
  context.socket(BOARD_SOCKET, (socket) => serveBoardSocket(socket, context.services.auth, portOf));
  context.route('GET simulatedboards', list);
  context.route('POST simulatedboards', ({ body }) => plugIn(body));
  context.route('POST simulatedboards/:id', ({ param, body }) => {
    const { faults } = boardOf(param('id'));
    faults.clear();
    for (const fault of body.faults) faults.add(fault);
    return infoOf(param('id'));
  });
  context.route('POST simulatedboards/:id/delete', ({ param }) => {
    boardOf(param('id')).unplug();
    boards.delete(param('id'));
    return deletedReply();
  });

  return { ports: () => [...boards.keys()].map(portOf) };
}
