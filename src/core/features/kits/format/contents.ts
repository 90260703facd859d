import { createReadStream, existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Fields } from '@shared/entities/entity';
import type { FirmwareFields } from '@shared/entities/firmware';
import { allDataEntity, lectureEntity } from '@shared/entities/telemetry';
import { AppError, badRequest, messageOf } from '@shared/api/errors';
import { joinPath } from '@shared/files/files';
import { MAX_FLASH_SIZE } from '@shared/flasher/protocol';
import { kindOfObject, labelsOfKind, type RecordKind } from '@shared/kits/kit';
import { limits } from '@shared/api/limits';
import { validate } from '@shared/api/validation';
import { version } from '../../../../../package.json';
import { parseLongJson } from '../../../http/parse-json';
import { pacer } from '../../../pacer';
import { filesOf } from '../../firmware';
import type { LogName, TelemetryRow } from '../../telemetry';
import { LOG_FILES, MANIFEST_FILE } from './archive';
import { digestOfFile } from '../carried/files';
import { checkPhoto } from '../carried/work-orders';
import { listsFor, type ListOf } from '../import/lists';
import {
  DEVICE_RECORDS,
  fileFieldsSchema,
  keyOf,
  manifestSchema,
  recordsByKey,
  recordsByKind,
  REFERENCES,
  type KitRecord,
  type Manifest,
} from './manifest';
import type { KitParts } from '../parts';
import { badKit } from '../refusal';

/** An unpacked kit, all of whose records and files have been checked. */
export interface Contents {
  folder: string;
  manifest: Manifest;
  encrypted: boolean;
  bytes: number;
}

const ROW_SCHEMAS = {
  lectures: lectureEntity.schema,
  allData: allDataEntity.schema,
  deviceLogs: z.object({ ts: z.number(), binId: z.string(), text: z.string() }),
} satisfies Record<LogName, z.ZodType<TelemetryRow>>;
/** The longest payload, with every byte escaped, twice. */
const LONGEST_ROW = 13 * limits.mqttPacketBytes;
const LATEST_TIME = Date.UTC(9999, 0);

/** Runs a check, and turns what it throws into a refusal of the kit. */
export async function checking<T>(what: string, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    throw error instanceof AppError ? badKit(`${what}: ${error.message.replace(/\.$/, '')}`) : error;
  }
}

export const recordTitle = (kind: RecordKind, id: string) =>
  `${labelsOfKind(kind)[0].replace(/^./, (first) => first.toLowerCase())} "${id}"`;

function validFields(listOf: ListOf, kind: RecordKind, { id, fields }: KitRecord): Fields {
  if (kind === 'files') {
    if (joinPath(id) !== id) throw badRequest('Its path is malformed');
    return validate(fileFieldsSchema, fields);
  }
  const { shape, entity } = listOf(kind);
  // Dropping it here would later read as a deletion there.
  const unknown = Object.keys(fields).find((name) => !Object.hasOwn(shape.description.schema.properties ?? {}, name));
  if (unknown) throw badRequest(`The field "${unknown}" is unknown`);
  const valid = shape.validFields(fields);
  if (shape.stampNew(valid, { id }).id !== id) throw badRequest(`Its id is not its ${entity.idField}`);
  if (kind === 'devices' && !valid.mqttPassword) throw badRequest('It has no broker password');
  return valid;
}

/** Checks each file once against the hash that is its name, and gives its size. */
function fileChecker(folder: string) {
  const sizes = new Map<string, number>();
  return async (sha256: string, most: number): Promise<number> => {
    const file = join(folder, sha256);
    if (!existsSync(file)) throw badRequest('Its file is missing');
    const { size } = await stat(file);
    if (size > most) throw badRequest('Its file is too large');
    if (!sizes.has(sha256) && (await digestOfFile(file)).sha256 !== sha256) throw badRequest('Its file is damaged');
    return sizes.set(sha256, size).get(sha256)!;
  };
}

async function checkFirmware(firmware: FirmwareFields, sizeOf: ReturnType<typeof fileChecker>): Promise<void> {
  const parts = firmware.builds.flatMap((build) => build.parts);
  if (firmware.source === 'sample' || parts.length === 0) throw badRequest('It is no firmware that a kit carries');
  if (firmware.source === 'build' && !firmware.configurationVersion) throw badRequest("It is no device's build");
  if (firmware.source === 'image' && !firmware.attachments) throw badRequest('It is no shared image');
  for (const hash of filesOf(firmware)) await sizeOf(hash, MAX_FLASH_SIZE);
  for (const { sha256, offset, size } of parts) {
    const fits = Number.isInteger(offset) && offset >= 0 && offset + size <= MAX_FLASH_SIZE;
    if (!fits || size !== (await sizeOf(sha256, MAX_FLASH_SIZE))) throw badRequest('A part is out of place');
  }
}

function checkLinks(manifest: Manifest): void {
  const { records, devices } = manifest;
  const known = recordsByKey(manifest);
  if (known.size !== Object.values(records).flat().length) throw badKit('it holds a record twice');
  const need = (kind: RecordKind, id: unknown) => {
    if (!known.has(keyOf(kind, String(id)))) throw badKit(`it lacks the ${recordTitle(kind, String(id))}`);
  };
  for (const [kind, field, target] of REFERENCES)
    for (const { fields } of records[kind]) if (fields[field] !== '') need(target, fields[field]);
  for (const { fields } of records.devices) if (fields.site) need('sites', fields.site);
  for (const kind of DEVICE_RECORDS) {
    for (const { fields } of records[kind]) {
      const standsAlone =
        kind === 'firmwares' ? fields.source !== 'build' : kind === 'flashes' && fields.device == null;
      if (!standsAlone) need('devices', fields.device);
    }
  }
  for (const { fields } of records['work-entries']) need('workorders', fields.order);
  for (const { name } of devices) need('devices', name);
  if (new Set(devices.map(({ name }) => name)).size !== records.devices.length)
    throw badKit('its devices are not all listed');

  // On Windows and macOS, paths that differ only in case are one.
  const paths = new Set(records.files.map(({ id }) => id.toLowerCase()));
  const isInsideAnother = (path: string) =>
    [...path.matchAll(/\//g)].some(({ index }) => paths.has(path.slice(0, index)));
  if ([...paths].some(isInsideAnother)) throw badKit('it holds a file and a folder of one name');
}

export async function readManifest(parts: KitParts, folder: string): Promise<Manifest> {
  const text = await readFile(join(folder, MANIFEST_FILE), 'utf8').catch(() =>
    Promise.reject(badKit('it has no manifest')),
  );
  const manifest = await checking('its manifest', async () =>
    validate(manifestSchema, await parseLongJson(text, 'It')),
  );
  const sizeOf = fileChecker(folder);
  const hint = manifest.app === version ? '' : ` of Wirebench ${manifest.app} (this is ${version})`;
  const kinds = recordsByKind(manifest);
  const stray = Object.keys(manifest.records).find((name) => !kinds.some(([kind]) => kind === name));
  if (stray) throw badKit(`its records of "${stray.slice(0, 100)}" are of no known kind${hint}`);
  if (new Set(kinds.map(([kind]) => kind.toLowerCase())).size < kinds.length) throw badKit('it holds an object twice');
  const listOf = listsFor(parts, manifest);
  for (const { name } of manifest.objects ?? [])
    await checking(`the object "${name}"`, () => listOf(kindOfObject(name)));
  const pause = pacer();
  for (const [kind, records] of kinds) {
    for (const record of records) {
      await pause();
      await checking(`the ${recordTitle(kind, record.id)}${hint}`, async () => {
        const fields = (record.fields = validFields(listOf, kind, record));
        if (kind === 'firmwares') await checkFirmware(fields as FirmwareFields, sizeOf);
        if (kind === 'work-entries' && fields.photo) await checkPhoto(folder, String(fields.photo), sizeOf);
        if (kind === 'files') record.fields.size = await sizeOf(String(fields.sha256), Infinity);
      });
    }
  }
  checkLinks(manifest);
  return manifest;
}

async function* linesIn(file: string): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of createReadStream(file, 'utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    if (rest.length > LONGEST_ROW) throw badKit('a row of its telemetry is too long');
    yield* lines;
  }
  if (rest) yield rest;
}

/** The kit's rows of these devices, under their uids. It throws at a row that could not be stored. */
export async function* rowsIn(
  { folder }: Contents,
  name: LogName,
  uids: Map<string, string>,
): AsyncGenerator<TelemetryRow> {
  const file = join(folder, LOG_FILES[name]);
  if (!existsSync(file)) return;
  let number = 0;
  for await (const line of linesIn(file)) {
    number++;
    let row: TelemetryRow;
    try {
      row = JSON.parse(line) as TelemetryRow;
      const { ts } = validate<z.ZodType<TelemetryRow>>(ROW_SCHEMAS[name], row);
      if (!Number.isInteger(ts) || ts < 0 || ts > LATEST_TIME || 'id' in row)
        throw new Error('Its time or id is wrong');
      // Only a long row can be nested past what the stack can write back.
      if (line.length > 1000) JSON.stringify(row);
    } catch (error) {
      throw badKit(`row ${number} of its ${LOG_FILES[name]} cannot be read (${messageOf(error).slice(0, 200)})`);
    }
    if (uids.has(row.binId)) yield { ...row, binId: uids.get(row.binId)! };
  }
}
