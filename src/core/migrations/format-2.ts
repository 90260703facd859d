import { join } from 'node:path';
import { pino } from 'pino';
import { readIfPresent } from '../store/durable-files';
import { Store } from '../store/store';
import type { StoredRecord } from '../store/table-format';

type Row = StoredRecord & Record<string, unknown>;

const ABOUT_DEVICES = ['devicenotes', 'firmwares', 'flashes', 'passports'];

const ROLES = {
  viewer: ['viewDevices'],
  technician: [
    'viewDevices',
    'controlDevices',
    'writeNotes',
    'flashBoards',
    'editDevices',
    'editSites',
    'carryKits',
    'doWorkOrders',
  ],
};

/** The ledger keeps the records of recent kits only, and one that is damaged is as good as none. */
async function definitionsIn(folder: string, kit: string): Promise<string[]> {
  const text = await readIfPresent(join(folder, 'kits', `${kit}.json`));
  try {
    return (JSON.parse(String(text)) as { records: { devicedefinitions: Row[] } }).records.devicedefinitions.map(
      ({ id }) => id,
    );
  } catch {
    return [];
  }
}

/** Each step is one commit that gives the same result if it is made again. */
async function migrate(store: Store, folder: string): Promise<void> {
  const rowsOf = async (name: string) => [...(await store.table<Row>(name)).values()];
  const put = async (name: string, rows: Row[]) => (await store.table<Row>(name)).commit(() => ({ put: rows }));

  // Of namesakes, the history goes to the one that is in use, or else was deleted last.
  const devices = await rowsOf('devices');
  const deletedAt = ({ _deleted }: Row) => _deleted?.at ?? 'never';
  const owners = new Map(
    devices.toSorted((a, b) => deletedAt(a).localeCompare(deletedAt(b))).map((row) => [row.id, row]),
  );
  const uidOf = (row: Row) => (owners.get(row.id) === row ? row.id : `${row.id}-${row._deleted!.key.slice(0, 8)}`);
  await put(
    'devices',
    devices.map((row) => ({ ...row, uid: uidOf(row) })),
  );

  // Also of devices that are long gone, so that a later namesake does not get their records.
  const about = (await Promise.all(ABOUT_DEVICES.map(rowsOf))).flat();
  const names = new Set([
    ...owners.keys(),
    ...about.flatMap(({ device }) => (typeof device === 'string' ? device : [])),
  ]);
  await put(
    'fleet.names',
    Array.from(names, (name) => ({ id: name, name })),
  );

  // A group that already has such a name keeps the access that it has.
  const groups = (await rowsOf('groups')).flatMap(({ id, _deleted }) => (_deleted ? [] : id));
  const stamps = { created: new Date().toISOString(), _revision: 1 };
  await put(
    'groups',
    Object.entries(ROLES).flatMap(([id, permissions]) =>
      groups.includes(id) ? [] : { id, name: id, admin: false, permissions, workspaces: [], ...stamps },
    ),
  );

  // Definitions are now resolved unasked, which one that came in a kit must not be.
  const imported = (await rowsOf('kits.ledger')).filter(({ direction }) => direction === 'imported');
  const arrived = new Set(imported.flatMap((row) => row.devices as string[]));
  const held = new Set(devices.filter(({ id }) => arrived.has(id)).map((row) => String(row.deviceDefinition)));
  for (const { id } of imported) for (const name of await definitionsIn(folder, id)) held.add(name);
  await put(
    'profiles.consents',
    Array.from(held, (id) => ({ id, held: 'format 1' })),
  );
}

/** Gives each device a uid, which is its name, so that its history stays as it is written. */
export async function toFormat2(folder: string): Promise<void> {
  const store = new Store(folder, pino({ enabled: false }));
  await migrate(store, folder).finally(() => store.close());
}
