import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { copyFile, mkdir, rename, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { kindOfObject, type ExportRequest, type Readiness } from '@shared/kits/kit';
import type { Device } from '@shared/entities/device';
import { version } from '../../../../../package.json';
import type { Actor } from '../../../store/record-source';
import { filesOf } from '../../firmware';
import type { TelemetryRow } from '../../telemetry';
import { LOG_FILES, LOG_NAMES, MANIFEST_FILE, pack } from '../format/archive';
import { digestOfFile } from '../carried/files';
import { copyPhotos } from '../carried/work-orders';
import { seal } from '../format/envelope';
import { kitRecordOf } from '../kit-records';
import { manifestText, type KitRecord, type Manifest } from '../format/manifest';
import type { KitParts } from '../parts';
import { choose, readinessOf, type Chosen } from './selection';
import { profilesFor } from '../carried/profiles';
import { formerNamesOf } from '../import/device-identity';

export interface Job {
  actor: Actor;
  /** An empty folder to work in. */
  scratch: string;
  signal?: AbortSignal;
  /** `share` runs from 0 to 1 within each step. */
  onProgress?(step: string, share: number): void;
}

export interface ExportedKit {
  id: string;
  bytes: number;
  readiness: Readiness;
}

/** Each is hashed as a copy, which cannot change meanwhile. */
async function copyFiles({ resources }: Chosen, folder: string, created: string): Promise<KitRecord[]> {
  const files = new Map(
    resources.flatMap(({ included, local }) => (included && local ? [[local.path, local.file]] : [])),
  );
  const records: KitRecord[] = [];
  for (const [id, file] of files) {
    const copy = join(folder, 'copy');
    await copyFile(file, copy);
    const fields = await digestOfFile(copy);
    await rename(copy, join(folder, fields.sha256));
    records.push({ id, created, fields });
  }
  return records;
}

async function copyTelemetry({ telemetry }: KitParts, devices: Device[], folder: string, since?: string) {
  const names = new Map(devices.map(({ uid, name }) => [uid, name]));
  for (const name of LOG_NAMES) {
    const log = telemetry.logs[name];
    await log.flush();
    async function* text() {
      for await (const lines of log.lines({ from: since ? Date.parse(since) : undefined, byTime: true })) {
        const rows = lines.map((line) => JSON.parse(line.text) as TelemetryRow).filter(({ binId }) => names.has(binId));
        yield rows.map((row) => `${JSON.stringify({ ...row, binId: names.get(row.binId) })}\n`).join('');
      }
    }
    await pipeline(text, createWriteStream(join(folder, LOG_FILES[name])));
  }
}

export async function exportKit(
  parts: KitParts,
  request: ExportRequest,
  target: string,
  job: Job,
): Promise<ExportedKit> {
  const { actor, scratch, signal, onProgress } = job;
  onProgress?.('Checking', 0);
  const chosen = await choose(parts, request, actor);
  const [id, created] = [randomUUID(), new Date().toISOString()];
  const { records, extras } = chosen;
  const devices = chosen.devices.map(({ device }) => device);
  for (const { name, collection, items } of extras.objects)
    records[kindOfObject(name)] = items.map((item) => kitRecordOf(collection, item));
  const folder = join(scratch, 'contents');
  await mkdir(folder);

  const firmware = [...new Set([...chosen.devices.flatMap((device) => device.firmware), ...extras.firmware])];
  for (const [at, build] of firmware.entries()) {
    signal?.throwIfAborted();
    onProgress?.('Collecting firmware', at / firmware.length);
    for (const hash of filesOf(build))
      await writeFile(join(folder, hash), await parts.firmware.library.files.get(hash, build.name));
  }
  records.files = await copyFiles(chosen, folder, created);
  await copyPhotos(parts, records, folder);
  if (chosen.kind === 'return') {
    onProgress?.('Collecting telemetry', 0);
    await copyTelemetry(parts, devices, folder, request.since);
  }

  const formerNames = formerNamesOf(
    parts,
    devices.map(({ name }) => name),
  );
  const manifest: Manifest = {
    id,
    kind: chosen.kind,
    created,
    user: actor.user,
    computer: hostname(),
    app: version,
    lineage: parts.ledger.lineage(),
    devices: chosen.devices.map(({ device, broker, earlierBroker, network, readiness }) => ({
      name: device.name,
      formerly: formerNames(device.name),
      origin: parts.devices.loans.of(device)?.kit ?? id,
      broker,
      earlierBroker,
      network,
      expects: readiness.expects,
      firmware: readiness.current?.id,
    })),
    objects: extras.objects.length > 0 ? extras.objects.map(({ name, keys }) => ({ name, keys })) : undefined,
    profiles: await profilesFor(parts, records),
    records,
  };
  await writeFile(join(folder, MANIFEST_FILE), manifestText(manifest));
  async function* body() {
    for await (const chunk of pack(folder, (share) => onProgress?.('Packing', share))) {
      signal?.throwIfAborted();
      yield chunk;
    }
  }
  const bytes = await seal(body(), join(scratch, 'body'), target, request.passphrase);

  const encrypted = request.passphrase !== undefined;
  await parts.ledger.add(manifest, {
    direction: 'exported',
    user: actor.user,
    encrypted,
    bytes,
    uids: devices.map(({ uid }) => uid!),
  });
  parts.services.events.record(`kits/export/${id}`, actor, {
    kind: chosen.kind,
    devices: chosen.devices.length,
    encrypted,
  });
  return { id, bytes, readiness: readinessOf(chosen) };
}
