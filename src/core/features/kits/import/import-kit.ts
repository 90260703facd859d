import { createReadStream } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DeviceCore } from '@shared/entities/device-core';
import { AppError, messageOf } from '@shared/api/errors';
import { isObjectKind, objectOfKind, type Choices, type KitPreview, type RecordKind } from '@shared/kits/kit';
import type { BoardNetwork } from '@shared/firmware/stamp/stamp';
import type { Actor } from '../../../store/record-source';
import { filesOf } from '../../firmware';
import { LOG_NAMES, unpack } from '../format/archive';
import { storePhotos } from '../carried/work-orders';
import { readManifest, rowsIn, type Contents } from '../format/contents';
import type { OpenKit } from '../format/envelope';
import type { Job } from '../export/export-kit';
import { recordsByKind } from '../format/manifest';
import type { Outcome } from './merge-records';
import type { KitParts } from '../parts';
import { planImport, type Plan } from './plan';
import { admitProfiles } from '../carried/profiles';
import { uidsOf } from './device-identity';

export async function unpackKit(
  parts: KitParts,
  kit: OpenKit,
  { scratch, onProgress }: Omit<Job, 'actor'>,
): Promise<Contents> {
  const folder = join(scratch, 'contents');
  await mkdir(folder, { recursive: true });
  await unpack(kit, folder, (share) => onProgress?.('Unpacking', share));
  const manifest = await readManifest(parts, folder);
  return { folder, manifest, encrypted: kit.encryption !== undefined, bytes: kit.start + kit.bytes };
}

/** An SDK is no more than a name that a core offers. */
async function addSdks({ definitions: { sdks } }: KitParts, cores: Outcome[], actor: Actor): Promise<void> {
  const known = sdks.all().map(({ name }) => name);
  for (const name of new Set(cores.flatMap(({ result }) => (result as DeviceCore).sdks))) {
    if (!known.includes(name)) await sdks.create({ name }, actor);
  }
}

async function store(parts: KitParts, { folder }: Contents, kind: RecordKind, changes: Outcome[], actor: Actor) {
  if (kind === 'files') {
    for (const { id, here, result } of changes)
      await parts.files.tree.upload(
        id,
        createReadStream(join(folder, String(result!.sha256))),
        here !== undefined,
        actor,
      );
    return;
  }
  if (kind === 'devicecores') await addSdks(parts, changes, actor);
  const collection = isObjectKind(kind)
    ? parts.lowCode.objectKind.running().get(objectOfKind(kind))!.collection!
    : parts.collectionOf(kind);
  const rows = changes.flatMap(({ id, created, here = {}, result, revision }) => {
    const cleared = Object.fromEntries(Object.keys(here).map((name) => [name, null]));
    return result ? { ...cleared, id, created, ...result, _revision: revision } : [];
  });
  const [refused] = await collection.saveMany(rows, actor, { overwrite: true, keepCreated: true });
  if (refused) throw refused.error;
  await collection.removeMany(
    changes.flatMap(({ id, result }) => (result ? [] : id)),
    actor,
  );
}

async function carryOut(parts: KitParts, plan: Plan, job: Omit<Job, 'scratch'>) {
  const { contents, matches } = plan;
  const { devices, firmware, telemetry } = parts;
  const { actor, signal, onProgress } = job;
  for (const [at, build] of plan.firmware.entries()) {
    signal?.throwIfAborted();
    onProgress?.('Storing firmware', at / plan.firmware.length);
    for (const hash of filesOf(build)) await firmware.library.files.put(await readFile(join(contents.folder, hash)));
  }
  await storePhotos(parts, contents.manifest, contents.folder);
  // The last safe point: files that no record names change nothing.
  signal?.throwIfAborted();
  for (const object of contents.manifest.objects ?? []) {
    if (plan.preview.newObjects.includes(object.name)) await parts.lowCode.objects.create(object, actor);
  }
  await admitProfiles(parts, contents.manifest, plan.changes, !parts.services.auth.isAdmin(actor));
  const arriving = new Set(plan.changes.flatMap(({ kind, id, here }) => (kind === 'devices' && !here ? id : [])));
  for (const { here, uid } of matches) if (uid && arriving.has(here)) devices.names.revive(here, uid);
  const kinds = recordsByKind(contents.manifest);
  for (const [at, [kind]] of kinds.entries()) {
    onProgress?.('Storing records', at / kinds.length);
    const changes = plan.changes.filter((change) => change.kind === kind);
    if (changes.length > 0) await store(parts, contents, kind, changes, actor);
  }
  await devices.loans.begin(
    plan.loans.map((loan) => ({ ...loan, deviceCreated: devices.devices.require(loan.id).created })),
  );
  const finalNames = matches.map(({ inKit, here, takesKitsName }) => (takesKitsName ? inKit : here));
  for (const { inKit, here, takesKitsName } of matches)
    if (takesKitsName) await devices.devices.update(here, { name: inKit }, actor);
  await devices.deployments.noteNetworks(
    contents.manifest.devices.flatMap(({ network }, at): [string, BoardNetwork][] =>
      network && devices.devices.get(finalNames[at]!) ? [[finalNames[at]!, network]] : [],
    ),
    Date.parse(contents.manifest.created),
  );
  // So that the Broker page knows where they look, and an edit here can be compared with what they run.
  for (const [at, { firmware: built }] of plan.preview.addresses.length > 0
    ? contents.manifest.devices.entries()
    : []) {
    const name = finalNames[at]!;
    if (built && !devices.deployments.problemOf(devices.devices.require(name))) devices.configurationOf(name);
  }
  for (const [at, log] of plan.preview.telemetryRows > 0 ? LOG_NAMES.entries() : []) {
    onProgress?.('Storing telemetry', at / LOG_NAMES.length);
    await telemetry.absorb(log, rowsIn(contents, log, uidsOf(parts, matches)));
  }
}

/** The kit enters the ledger last, so an import that a crash or a full disk cuts short is finished by the next one. */
export async function importKit(
  parts: KitParts,
  contents: Contents,
  choices: Choices,
  job: Omit<Job, 'scratch'>,
): Promise<KitPreview> {
  const { ledger, services } = parts;
  const { manifest, encrypted, bytes } = contents;
  const plan = await planImport(parts, contents, choices, job.actor);
  const { preview } = plan;
  const open = choices.prefer ? 0 : preview.conflicts.filter(({ id }) => !choices.choices[id]).length;
  if (open > 0) {
    const message = `${open === 1 ? 'One conflict needs' : `${open} conflicts need`} a choice. Nothing was changed.`;
    throw new AppError(409, 'kit_conflicts', message, { details: preview });
  }
  if (plan.refusal) throw plan.refusal;
  try {
    await parts.workOrders.duringImport(() => carryOut(parts, plan, job));
    if (!ledger.get(manifest.id))
      await ledger.add(manifest, {
        direction: 'imported',
        user: job.actor.user,
        encrypted,
        bytes,
        uids: [...uidsOf(parts, plan.matches).values()],
        brought: plan.brought,
      });
  } catch (error) {
    if (error === job.signal?.reason) throw error;
    const status = error instanceof AppError ? error.status : 500;
    throw new AppError(
      status,
      'import_stopped',
      `The import stopped part-way. Import the kit again to finish it. The cause: ${messageOf(error)}`,
    );
  }
  if (!preview.changesNothing)
    services.events.record(`kits/import/${manifest.id}`, job.actor, {
      kind: manifest.kind,
      devices: manifest.devices.length,
    });
  return preview;
}
