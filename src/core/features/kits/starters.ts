import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fields } from '@shared/entities/entity';
import type { RecordKind } from '@shared/kits/kit';
import { omit, sameValue } from '@shared/values';
import { keyOf } from './format/manifest';
import type { KitParts } from './parts';

const STARTER_KINDS = ['devicecores', 'deviceboards', 'devicedefinitions', 'devices'] as const;
const GENERATED = ['mqttPassword', 'otaPassword'];

export type Starters = Awaited<ReturnType<typeof loadStarters>>;

/** The records that every new data folder gets. Two computers have them in common before any kit has passed. */
export async function loadStarters({ services, collectionOf, firmware, devices }: KitParts) {
  const records = new Map<string, Fields>();
  for (const kind of STARTER_KINDS) {
    const folder = join(services.paths.starterRecords, kind);
    for (const file of await readdir(folder)) {
      const fields = collectionOf(kind).shape.validFields(JSON.parse(await readFile(join(folder, file), 'utf8')));
      records.set(keyOf(kind, String(fields.name)), fields);
    }
  }

  /** Then a real board may hold its password. */
  function isInUse(name: string): boolean {
    const wasSeen = devices.boardStateOf(name).lastSeen !== undefined;
    return wasSeen || firmware.library.records.all().some(({ device }) => device === name);
  }

  return {
    get: (kind: RecordKind, id: string) => (kind === 'devices' ? undefined : records.get(keyOf(kind, id))),
    /** Nobody has changed or used it here, so nothing is lost with it. */
    isUntouched: (kind: RecordKind, id: string, fields: Fields) =>
      sameValue(records.get(keyOf(kind, id)), omit(fields, GENERATED)) && !(kind === 'devices' && isInUse(id)),
  };
}
