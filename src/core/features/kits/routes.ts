import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import dayjs from 'dayjs';
import { AppError, badRequest } from '@shared/api/errors';
import { LOCAL_RESOURCE_PREFIX } from '@shared/entities/resource';
import { KIT_EXTENSION } from '@shared/kits/kit';
import type { FeatureContext } from '../../feature';
import { deletedReply, downloadReply } from '../../http/route';
import { asBuild } from '../firmware';
import { carriedFile } from './carried/files';
import { fieldStatus } from './field-status';
import type { Kits } from './kits';
import type { KitParts } from './parts';
import { removeScratch, Uploads } from './import/uploads';

export function addExportRoutes(context: FeatureContext, { ledger, services }: KitParts, kits: Kits): void {
  context.route('GET kits', () =>
    ledger
      .newestFirst()
      .map(
        ({ lineage: _lineage, sequence: _sequence, extras: _extras, orders: _orders, brought: _brought, ...entry }) =>
          entry,
      ),
  );
  context.route('POST kits/check', ({ body, actor }) => kits.check(body, actor));
  context.route('POST kits/build', async ({ body, actor }) =>
    (await kits.build(body, actor)).map(({ job }) => asBuild(job)),
  );
  context.route('POST kits/export', async ({ body, actor, signal }) => {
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
  });
}

export function addImportRoutes(context: FeatureContext, parts: KitParts, kits: Kits): void {
  const uploads = new Uploads(parts, (work) => kits.inTurn(work));
  context.onDispose(() => kits.inTurn(() => uploads.removeAll()));

  context.route('POST kits/imports', async ({ stream }) => uploads.add(stream, await kits.newScratch()));
  context.route('POST kits/imports/:id/preview', ({ param, body, actor }) =>
    kits.inTurn(async () => kits.preview(await uploads.open(param('id'), body.passphrase), body, actor)),
  );
  context.route('POST kits/imports/:id/apply', ({ param, body, actor }) => {
    const id = param('id');
    return kits.import(
      { upload: id, open: () => uploads.open(id, body.passphrase), close: () => uploads.remove(id) },
      body,
      {
        actor,
      },
    );
  });
  context.route('POST kits/imports/:id/delete', ({ param }) =>
    kits.inTurn(() => uploads.remove(param('id'))).then(deletedReply),
  );
}

export function addFieldRoutes(context: FeatureContext, parts: KitParts): void {
  const { devices, notes, loans } = parts.devices;
  context.route('GET resources/:id/file', async ({ param, user }) => {
    const { name, url } = parts.resources.require(param('id'));
    if (!url.startsWith(LOCAL_RESOURCE_PREFIX)) throw badRequest(`${name} is on the web, and has no file here.`);
    const { file, entry } = await parts.files.tree.locate(url.slice(LOCAL_RESOURCE_PREFIX.length));
    // Others get no more than a kit would bring them, and so no code.
    if (!user?.admin) await carriedFile(parts.files.tree.root, entry.path);
    if (entry.type === 'folder') throw badRequest(`"${entry.path}" is a folder.`);
    return downloadReply(entry.name, createReadStream(file));
  });
  context.route('GET kits/field', () => fieldStatus(parts));
  context.route('POST kits/field/port', async ({ body: { port }, actor }) => {
    const { broker, events } = parts.services;
    if (broker.isExternal) throw badRequest('Only the built-in broker can be moved.');
    if (!(await fieldStatus(parts)).addresses.some((address) => address.port === port))
      throw badRequest(`No device from a kit looks for the broker on port ${port}.`);
    await broker.moveTo(port);
    events.record('kits/move-broker', actor, { port });
  });
  context.route('POST kits/adopt', async ({ body, actor }) => {
    await loans.end(body.devices.map((name) => devices.require(name).id));
    parts.services.events.record('kits/adopt', actor, body);
    return body;
  });
  context.route('POST devices/:id/replace-board', async ({ param, body: { mac, reason }, actor }) => {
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
  });
}
