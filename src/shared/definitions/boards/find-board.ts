import type { DeviceBoard } from '../../entities/device-board';
import type { DeviceCore } from '../../entities/device-core';
import { isEsp8266, type Chip, type ChipFamily } from '../chips';
import { chipOfCore } from '../design';
import { esphomeBoard, esphomeBoards } from './esphome-boards';
import { isPinList, plainBoard } from './plain-board';

export interface StoredHardware {
  boards: DeviceBoard[];
  cores: DeviceCore[];
}

export interface BoardWithCore {
  board: DeviceBoard;
  core: DeviceCore;
}

/** A stored core of this chip, or else the one to store. A data folder may be older than the chip. */
function coreFor(chip: Chip, cores: DeviceCore[]): DeviceCore {
  const usual = chip.family.toLowerCase();
  const fitting = cores.filter((core) => chipOfCore(core)?.family === chip.family && core.sdks.length > 0);
  const stored = fitting.find(({ name }) => name === usual) ?? fitting[0];
  if (stored) return stored;
  let name = usual;
  for (let number = 2; cores.some((core) => core.name === name); number++) name = `${usual} ${number}`;
  const sdks = chip.isIdfOnly || isEsp8266(chip) ? ['esphome'] : ['esphome', 'esphome-arduino'];
  return { name, sdks, config: { chip: chip.family } };
}

/** The same object each time, as the editor measures the pins anew whenever the board is another. */
const made = new Map<string, DeviceBoard>();

/** The stored board of this name, or else ESPHome's of this name or id, as it would be stored. */
export function findBoard(name: string, stored: StoredHardware): BoardWithCore | undefined {
  const board = stored.boards.find((each) => each.name === name);
  if (board) {
    const core = stored.cores.find((each) => each.name === board.core);
    return core && { board, core };
  }
  const known = esphomeBoards().find((each) => each.name === name) ?? esphomeBoard(name);
  if (!known) return undefined;
  if (known.name !== name) return findBoard(known.name, stored);
  const core = coreFor(known.chip, stored.cores);
  if (made.get(name)?.core !== core.name) made.set(name, plainBoard(known, core.name));
  return { board: made.get(name)!, core };
}

/** The first of `preferred` that has this chip, else a drawn board with it, else ESPHome's standard one. */
export function boardForChip(
  family: ChipFamily,
  stored: StoredHardware,
  preferred: ({ name: string } | undefined)[] = [],
) {
  // Of the boards with pin lists, only the standard one says nothing untrue of another's pins.
  const drawn = stored.boards.filter((board) => !isPinList(board));
  const standard = esphomeBoards().find(
    ({ id, chip, isStandard }) => chip.family === family && (isStandard || id === 'esp12e'),
  );
  return [...preferred, ...drawn, standard]
    .map((candidate) => candidate && findBoard(candidate.name, stored))
    .find((found) => found && chipOfCore(found.core)?.family === family);
}
