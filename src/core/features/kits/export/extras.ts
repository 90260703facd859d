import type { Device } from '@shared/entities/device';
import { firmwareLabel, type Firmware } from '@shared/entities/firmware';
import { AppError, notFound } from '@shared/api/errors';
import { type Extra, type ExtraKind, type KitKind, type Selection } from '@shared/kits/kit';
import { formatCount } from '@shared/text/counts';
import { someNames } from '@shared/text/name-lists';
import type { Actor } from '../../../store/record-source';
import { fieldsOf } from '../format/manifest';
import { withLinkedObjects, type ChosenObject } from '../carried/object-records';
import type { KitParts } from '../parts';
import type { Starters } from '../starters';

/** What a kit takes besides its devices and resources. */
export interface ChosenExtras {
  definitions: string[];
  firmware: Firmware[];
  objects: ChosenObject[];
  offered: Record<ExtraKind, Extra[]>;
  staysBehind: string[];
}

export const lineOf = (label: string, names: string[]) => (names.length > 0 ? [`${label}: ${someNames(names)}`] : []);

export function chooseExtras(
  parts: KitParts,
  selection: Selection,
  kind: KitKind,
  devices: Device[],
  starters: Starters,
  actor: Actor,
): ChosenExtras {
  const {
    collectionOf,
    firmware: { library },
    ledger,
    lowCode,
  } = parts;
  const arrived = ledger.newestFirst().filter(({ direction }) => direction === 'imported');
  const cameInKit = (extra: ExtraKind, id: string) =>
    kind === 'return' && arrived.some((row) => row.extras?.[extra].includes(id));
  /** Without names from the user: all or none, or in a return kit those that came, so that their edits go home. Firmware has none. */
  const wanted = (extra: ExtraKind, all: string[]) =>
    selection[extra] ?? (selection.everything ? all : all.filter((id) => extra !== 'firmware' && cameInKit(extra, id)));

  const definitionRecords = collectionOf('devicedefinitions');
  const used = new Set(devices.map(({ deviceDefinition }) => deviceDefinition));
  // Every Wirebench has the starters.
  const unused = definitionRecords
    .all()
    .filter(
      (item) =>
        !used.has(item.id) && !starters.isUntouched('devicedefinitions', item.id, fieldsOf(definitionRecords, item)),
    )
    .map(({ id }) => id);
  const definitions = wanted('definitions', unused).map((name) => definitionRecords.require(name).id);

  const ownFirmware = library.records.all().filter(({ source }) => source === 'import' || source === 'backup');
  const firmware = wanted(
    'firmware',
    ownFirmware.map(({ id }) => id),
  ).flatMap((named) => {
    const found = ownFirmware.filter(({ id, name }) => id === named || name === named);
    if (found.length === 0) throw notFound(`There is no imported firmware or backup "${named}"`);
    return found;
  });

  // So that the first device of such a definition can be added in the field.
  const images = definitions.flatMap(
    (name) =>
      library.records.all().findLast((item) => item.source === 'image' && item.definition === name && !item.device) ??
      [],
  );

  const isOpen = (object: string) => parts.services.auth.isAdmin(actor) || ledger.hasCarried(object);
  const running = [...lowCode.objectKind.running()]
    .filter(([name]) => isOpen(name))
    .sort(([a], [b]) => a.localeCompare(b));
  const stored = running.flatMap(([name, { collection }]) => (collection ? { name, size: collection.size } : []));
  const filled = stored.filter(({ size }) => size > 0).map(({ name }) => name);
  const named = wanted('objects', selection.everything ? filled : stored.map(({ name }) => name));
  const refuseClosed = (names: string[]) => {
    const closed = names.find((name) => !isOpen(name));
    if (closed)
      throw new AppError(403, 'forbidden', `Only an admin may put the records of "${closed}" in their first kit.`);
  };
  refuseClosed(named);
  const unknown = named.find((name) => !stored.some((object) => object.name === name));
  if (unknown) throw notFound(`There is no object "${unknown}" whose records Wirebench stores`);
  const objects = withLinkedObjects(parts, named);
  refuseClosed(objects.map(({ name }) => name));
  const isTaken = (name: string) => objects.some((object) => object.name === name);

  const leftFirmware = (source: Firmware['source']) =>
    ownFirmware
      .filter((item) => item.source === source && !firmware.includes(item) && !cameInKit('firmware', item.id))
      .map(firmwareLabel);
  return {
    definitions,
    firmware: [...new Set([...firmware, ...images])],
    objects,
    offered: {
      definitions: unused.map((id) => ({ id, name: id, included: definitions.includes(id) })),
      firmware: ownFirmware.map((item) => ({
        id: item.id,
        name: firmwareLabel(item),
        included: firmware.includes(item),
      })),
      objects: stored.map(({ name }) => ({ id: name, name, included: isTaken(name) })),
    },
    staysBehind: [
      ...lineOf(
        'Definitions',
        unused.filter((id) => !definitions.includes(id)),
      ),
      ...lineOf('Imported firmware', leftFirmware('import')),
      ...lineOf('Backups of boards', leftFirmware('backup')),
      ...lineOf(
        'Records of objects',
        stored.flatMap(({ name, size }) => (size > 0 && !isTaken(name) ? `${name} (${formatCount(size)})` : [])),
      ),
      ...lineOf(
        'Records in a storage of your own',
        running.flatMap(([name, { collection }]) => (collection ? [] : name)),
      ),
    ],
  };
}
