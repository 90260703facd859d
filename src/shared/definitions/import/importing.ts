import type { DeviceBoard } from '../../entities/device-board';
import type { DeviceCore } from '../../entities/device-core';
import type { DeviceDefinition } from '../../entities/device-definition';
import { badRequest } from '../../api/errors';
import { esphomeBoard } from '../boards/esphome-boards';
import { boardForChip } from '../boards/find-board';
import type { Chip } from '../chips';
import { type Design } from '../design';
import { freeName, nameOf, type Part } from '../part';
import { importedEntries } from './entries';
import { hardwareSections } from './hardware-sections';
import { guessChip, hardwareOf, readSource, valueAt } from './source';

const importedAs = (board: string) => ({ board, hasEveryEntry: true });

/** The definition that stands for an ESPHome file. Its board is a stored one, else ESPHome's, else a stand-in with the same chip. */
export function importDefinition(
  name: string,
  yaml: string,
  boards: DeviceBoard[],
  cores: DeviceCore[],
  { files = {}, profile, parts = [] }: Partial<Pick<Design, 'files' | 'profile' | 'parts'>> = {},
): DeviceDefinition {
  const source = readSource(yaml);
  if (source.file.root.items.length === 0) throw badRequest('The file is empty. Choose an ESPHome configuration.');
  const config = hardwareSections({ yaml, files }, profile);
  const hardware = hardwareOf({ config });
  const wanted = hardware.chip ?? guessChip(source);
  const exact = boards.filter(({ config }) => hardware.board && config.esphome_board === hardware.board);
  const chosen = boardForChip(wanted.family, { boards, cores }, [...exact, esphomeBoard(hardware.board)]);
  if (!chosen) throw badRequest(`There is no device board with an ${wanted.family}. Add one, then import again.`);

  const isArduino = valueAt(config, 'esp32.framework.type') === 'arduino';
  const sdk = chosen.core.sdks.find((candidate) => /arduino/i.test(candidate) === isArduino) ?? chosen.core.sdks[0];
  const board = chosen.board.name;
  return {
    name,
    board,
    sdk: sdk ?? 'esphome',
    yaml,
    config: { components: partsAfterReading(yaml, wanted, parts), imported: importedAs(board) },
  };
}

/** The parts once an imported file has this text: its own are read anew, keeping their places, and added ones stay. */
export function partsAfterReading(yaml: string, chip: Chip, before: readonly Part[]): Part[] {
  const earlier = new Map(before.filter(({ origin }) => origin).map((part) => [nameOf(part), part]));
  const entries = [...importedEntries(readSource(yaml), chip).values()];
  const read = (isOwn: boolean) => entries.flatMap(({ part, rule }) => (!!rule === isOwn ? part : []));
  const names = new Set(entries.map(({ part }) => nameOf(part)));
  const renamed = ({ origin, type }: Part) =>
    before.find((part) => part.origin === origin && part.type === type && !names.has(nameOf(part)));
  const parts: Part[] = [];
  // The name of one of ESPHome's is only a label, so it gives way to the name of an added part, which is in topics.
  for (const part of [...read(true), ...before.filter(({ origin }) => !origin), ...read(false)]) {
    const name = freeName(nameOf(part), part.type, parts);
    const { position, acknowledged } = (part.origin && (earlier.get(name) ?? renamed(part))) || {};
    parts.push({ ...part, name, ...(position && { position }), ...(acknowledged && { acknowledged }) });
  }
  return parts;
}

/** What the config of an imported definition becomes with this text. A file that names its board is taken at its word. */
export function configAfterReading(design: Design, yaml: string) {
  const isNamed = hardwareOf(readSource(yaml)).named;
  const imported = isNamed ? { ...design.imported, ...importedAs(design.board.name) } : design.imported;
  return { imported, components: partsAfterReading(yaml, design.chip, design.parts) };
}
