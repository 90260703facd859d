import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import dayjs from 'dayjs';
import { z } from 'zod';
import { macSchema } from '@shared/entities/passport';
import { AppError } from '@shared/api/errors';
import { choicesSchema, exportRequestSchema, KIT_EXTENSION, selectionSchema, type KitEntry } from '@shared/kits/kit';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import { fieldStatus } from './field-status';
import type { Kits } from './kits';
import type { KitParts } from './parts';
import { removeScratch, Uploads } from './uploads';

const KITS = '/adminapi/v1/kits';
const IMPORTS = `${KITS}/imports`;

export function addExportRoutes(context: FeatureContext, { ledger, services }: KitParts, kits: Kits): void {
  context.route({
    method: 'GET',
    path: KITS,
    summary: 'The kits that were made or imported here, newest first',
    handle: (): KitEntry[] =>
      ledger.newestFirst().map(({ lineage: _lineage, sequence: _sequence, extras: _extras, ...entry }) => entry),
  });
  context.route({
    method: 'POST',
    path: `${KITS}/check`,
    summary: 'Whether devices are ready for work offline, and what is missing or stale',
    body: selectionSchema,
    handle: ({ body }) => kits.check(body),
  });
  context.route({
    method: 'POST',
    path: `${KITS}/build`,
    summary: 'Queue a build for each of the devices whose firmware is missing or stale',
    body: selectionSchema,
    handle: async ({ body, actor }) => (await kits.build(body, actor)).map(({ build }) => build),
  });
  context.route({
    method: 'POST',
    path: `${KITS}/export`,
    summary: 'Make a kit, and download it',
    body: exportRequestSchema,
    async handle({ body, actor, signal }) {
      const scratch = await kits.newScratch();
      const cleanUp = () =>
        removeScratch(scratch).catch((err: unknown) => services.log.warn({ err }, 'Could not remove a kit'));
      try {
        const file = join(scratch, 'kit');
        const { readiness, bytes } = await kits.export(body, file, { actor, signal });
        signal.throwIfAborted();
        const name = `${readiness.kind}-kit-${dayjs().format('YYYY-MM-DD-HHmm')}${KIT_EXTENSION}`;
        const reply = downloadReply(name, createReadStream(file).once('close', cleanUp));
        reply.headers['content-length'] = String(bytes);
        return reply;
      } catch (error) {
        await cleanUp();
        throw signal.aborted ? new AppError(400, 'cancelled', 'The export was cancelled.') : error;
      }
    },
  });
}

export function addImportRoutes(context: FeatureContext, parts: KitParts, kits: Kits): void {
  const uploads = new Uploads(parts, (work) => kits.inTurn(work));
  context.onDispose(() => kits.inTurn(() => uploads.removeAll()));
  // The passphrase comes in a later call, since an upload has only its URL, which is no place for one.
  const body = choicesSchema.extend({ passphrase: z.string().optional() });

  context.route({
    method: 'POST',
    path: IMPORTS,
    upload: true,
    summary: 'Upload a kit, without importing it',
    handle: async ({ stream }) => uploads.add(stream, await kits.newScratch()),
  });
  context.route({
    method: 'POST',
    path: `${IMPORTS}/:id/preview`,
    summary: 'What an uploaded kit would change, and its conflicts',
    body,
    handle: ({ param, body }) =>
      kits.inTurn(async () => kits.preview(await uploads.open(param('id'), body.passphrase), body)),
  });
  context.route({
    method: 'POST',
    path: `${IMPORTS}/:id/apply`,
    summary: 'Import an uploaded kit. Each conflict needs a choice',
    body,
    handle: ({ param, body, actor }) =>
      kits.inTurn(async () => {
        const result = await kits.import(await uploads.open(param('id'), body.passphrase), body, { actor });
        await uploads.remove(param('id'));
        return result;
      }),
  });
  context.route({
    method: 'POST',
    path: `${IMPORTS}/:id/delete`,
    summary: 'Drop an uploaded kit',
    handle: ({ param }) => kits.inTurn(() => uploads.remove(param('id'))).then(deletedReply),
  });
}

export function addFieldRoutes(context: FeatureContext, parts: KitParts): void {
  const { devices, notes, loans } = parts.devices;
  context.route({
    method: 'GET',
    path: `${KITS}/field`,
    summary: 'The devices that came in kits, and the broker addresses that they expect',
    handle: () => fieldStatus(parts),
  });
  context.route({
    method: 'POST',
    path: `${KITS}/adopt`,
    summary: "Make devices from a kit this computer's own, so that their next firmware uses its address",
    body: z.object({ devices: z.array(z.string()).min(1) }),
    async handle({ body, actor }) {
      await loans.end(body.devices.map((name) => devices.require(name).id));
      parts.services.events.record('kits/adopt', actor, body);
      return body;
    },
  });
  context.route({
    method: 'POST',
    path: '/adminapi/v1/devices/:id/replace-board',
    summary: "Record that a flashed board has replaced the device's others: their passports go, and a note is added",
    body: z.object({ mac: macSchema, reason: z.string().trim().max(2000).default('') }),
    async handle({ param, body: { mac, reason }, actor }) {
      const { name } = devices.require(param('id'));
      const passports = parts.collectionOf('passports');
      if (passports.get(mac)?.device !== name)
        throw new AppError(409, 'not_flashed', `The board ${mac} has not been flashed as ${name}. Upload to it first.`);
      const others = passports.all().flatMap(({ id, device }) => (device === name && id !== mac ? id : []));
      const retired = [...((passports.require(mac).replaced as string[] | undefined) ?? []), ...others];
      await passports.removeMany(others, actor);
      await passports.update(mac, { replaced: [] }, actor);
      const simulated = parts
        .collectionOf('flashes')
        .all()
        .findLast((flash) => flash.mac === mac)?.simulated;
      const text = `Board ${retired.length > 0 ? `${retired.join(', ')} ` : ''}replaced by ${mac}${simulated ? ', a simulated board' : ''}.\n${reason}`;
      return { retired, note: await notes.create({ device: name, text }, actor) };
    },
  });
}
