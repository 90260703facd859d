import type { DeviceBoard } from '../../entities/device-board';
import type { DeviceCore } from '../../entities/device-core';
import type { DeviceDefinition } from '../../entities/device-definition';
import { badRequest } from '../../api/errors';
import type { Chip } from '../chips';
import { chipOfCore, type Design } from '../design';
import { freeName, nameOf, type Part } from '../part';
import { importedEntries } from './entries';
import { guessChip, hardwareOf, readSource, valueAt } from './source';

/** The definition that stands for an ESPHome file. An unknown board gets one with the same chip as a stand-in. */
export function importDefinition(
  name: string,
  yaml: string,
  boards: DeviceBoard[],
  cores: DeviceCore[],
): DeviceDefinition {
  const source = readSource(yaml);
  if (source.file.root.items.length === 0) throw badRequest('The file is empty. Choose an ESPHome configuration.');
  const hardware = hardwareOf(source);
  const wanted = hardware.chip ?? guessChip(source);
  const known = boards.flatMap((board) => {
    const core = cores.find((candidate) => candidate.name === board.core);
    const chip = core && chipOfCore(core);
    return chip ? { board, core, chip } : [];
  });
  const chosen =
    known.find(({ board }) => hardware.board && board.config.esphome_board === hardware.board) ??
    known.find(({ chip }) => chip === wanted) ??
    known[0];
  if (!chosen) throw badRequest('There is no device board yet. Add one, then import again.');

  const isArduino = valueAt(source.config, 'esp32.framework.type') === 'arduino';
  const sdk = chosen.core.sdks.find((candidate) => /arduino/i.test(candidate) === isArduino) ?? chosen.core.sdks[0];
  const board = chosen.board.name;
  return {
    name,
    board,
    sdk: sdk ?? 'esphome',
    yaml,
    config: { components: partsAfterReading(yaml, chosen.chip, []), imported: { board } },
  };
}

/** The parts once an imported file has this text: its own are read anew, keeping their places, and added ones stay. */
export function partsAfterReading(yaml: string, chip: Chip, before: readonly Part[]): Part[] {
  const earlier = new Map(before.filter(({ origin }) => origin).map((part) => [nameOf(part), part]));
  const parts: Part[] = [...importedEntries(readSource(yaml), chip).values()].map(({ part }) => {
    const { position, acknowledged } = earlier.get(nameOf(part)) ?? {};
    return { ...part, ...(position && { position }), ...(acknowledged && { acknowledged }) };
  });
  for (const part of before.filter(({ origin }) => !origin)) {
    parts.push({ ...part, name: freeName(nameOf(part), part.type, parts) });
  }
  return parts;
}

/** What the config of an imported definition becomes with this text. A file that names its board is taken at its word. */
export function configAfterReading(design: Design, yaml: string) {
  const imported = hardwareOf(readSource(yaml)).named ? { board: design.board.name } : design.imported;
  return { imported, components: partsAfterReading(yaml, design.chip, design.parts) };
}
