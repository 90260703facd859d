import { join } from 'node:path';
import { qualifiedName } from '@shared/entities/entity';
import type { FeatureContext } from '../../feature';
import { openEnvelope, readEnvelope } from './format/envelope';
import { Kits } from './kits';
import { KitLedger, type LedgerRow } from './ledger';
import type { KitDependencies, KitParts } from './parts';
import { addExportRoutes, addFieldRoutes, addImportRoutes } from './routes';
import { removeScratch } from './import/uploads';
import { withPresentNames } from './import/device-identity';

export type { Kits };

/** Checks a kit's bytes and passphrase, which needs no data folder. */
export const openKit = async (file: string, passphrase?: string) => openEnvelope(await readEnvelope(file), passphrase);

/** Field kits: devices, with all that they need, in one file that goes out and comes back. */
export async function startKits(context: FeatureContext, dependencies: KitDependencies): Promise<Kits> {
  const { services } = context;
  const { paths, store } = services;
  const parts: KitParts = {
    ...dependencies,
    services,
    ledger: new KitLedger(await store.table<LedgerRow>('kits.ledger'), join(paths.data, 'kits'), (row, manifest) =>
      withPresentNames(parts, row, manifest),
    ),
    collectionOf: (kind) => (store.collections.get(qualifiedName(kind)) ?? store.collections.get(kind))!,
  };
  const scratchFolder = join(paths.data, 'cache', 'kits');
  await removeScratch(scratchFolder);
  const kits = new Kits(parts, scratchFolder);
  addExportRoutes(context, parts, kits);
  addImportRoutes(context, parts, kits);
  addFieldRoutes(context, parts);
  return kits;
}
