import { CHIP_FAMILIES } from '@shared/definitions/chips';
import type { Firmware } from '@shared/entities/firmware';
import { badRequest, notFound } from '@shared/api/errors';
import { checkPlacement } from '@shared/flasher/firmware-check';
import { fileNameOf } from '@shared/flasher/manifest';
import { ERASED, MAX_FLASH_SIZE } from '@shared/flasher/protocol';
import { sampleImage } from '@simulator/board/sample-image';
import { requireAccess } from '../../auth/auth';
import type { FeatureContext } from '../../feature';
import { readUpTo } from '../../http/request-body';
import { deletedReply, downloadReply, type RouteRequest } from '../../http/route';
import type { Actor } from '../../store/record-source';
import { checked, type Library } from './library';

const TEXT = 'text/plain; charset=utf-8';

const uploadOf = ({ stream }: Pick<RouteRequest, 'stream'>) => readUpTo(stream, MAX_FLASH_SIZE, 'A firmware file');
const safeName = ({ name }: Firmware) => name.replace(/[^\p{L}\p{N}._-]+/gu, '-');

/** One image for offset 0, whatever the number of parts. */
export async function factoryReply(library: Library, firmware: Firmware, chip?: string, serialType?: string) {
  const build = firmware.builds.find(
    (each) => (!chip || each.chipFamily === chip) && (!serialType || each.serialType === serialType),
  );
  if (!build) throw notFound(`${firmware.name} has no build for the ${chip}`);
  const image = Buffer.alloc(Math.max(...build.parts.map(({ offset, size }) => offset + size)), ERASED);
  for (const part of build.parts) image.set(await library.files.get(part.sha256, part.path), part.offset);
  return downloadReply(`${safeName(firmware).replace(/\.factory$/, '')}.factory.bin`, image);
}

export function serveLibrary(context: FeatureContext, library: Library): void {
  const { records, files } = library;
  // Records are made only by the routes below, which have the files to go with them.
  const source = {
    entity: records.entity,
    list: records.list.bind(records),
    read: records.read.bind(records),
    remove: (id: string, actor: Actor) => records.remove(id, actor),
  };
  context.serve(source);
  for (const method of ['GET', 'POST'] as const) {
    context.route(`${method} firmwares/:id/delete`, ({ param, actor }) =>
      source.remove(param('id'), actor).then(deletedReply),
    );
  }

  context.route('POST firmwares/:id', ({ param, body, actor }) => records.update(param('id'), body, actor));
  context.route('POST firmwares/import', async (request) =>
    library.importImage(fileNameOf(request.query.name), await uploadOf(request), request.actor),
  );
  context.route('POST firmwares/parts', async (request) => ({ sha256: await files.put(await uploadOf(request)) }));
  context.route('POST firmwares/manifests', ({ body, actor }) =>
    library.importManifest(body.manifest, new Map(body.parts.map(({ path, sha256 }) => [path, sha256])), actor),
  );
  context.route('POST firmwares/backups', async (request) => {
    const { mac, chip, device } = request.query;
    const parts = [{ name: 'backup.bin', offset: 0, bytes: await uploadOf(request) }];
    checked(() => checkPlacement(parts));
    const details = { name: `Backup of ${mac}`, version: '', source: 'backup' as const, device };
    return library.add(details, [{ chipFamily: chip, parts }], request.actor);
  });
  context.route('POST firmwares/samples', ({ actor }) => {
    const builds = CHIP_FAMILIES.map((chipFamily) => ({
      chipFamily,
      parts: [{ name: `sample-${chipFamily.toLowerCase()}.bin`, offset: 0, bytes: sampleImage(chipFamily) }],
    }));
    return library.add({ name: 'Sample for simulated boards', version: '', source: 'sample' }, builds, actor);
  });

  context.route('GET firmwares/:id/parts/:hash', async ({ param }) => {
    const parts = records.require(param('id')).builds.flatMap((build) => build.parts);
    const part = parts.find(({ sha256 }) => sha256 === param('hash'));
    if (!part) throw notFound('This firmware has no such part');
    return downloadReply(part.path, await files.get(part.sha256, part.path));
  });
  context.route('GET firmwares/:id/:file', async ({ param, query, user }) => {
    const firmware = records.require(param('id'));
    const file = param('file');
    // An imported configuration has its passwords in its text.
    if (file === 'yaml') requireAccess('admin', user);
    if (file === 'factory') return factoryReply(library, firmware, query.chip, query.serialType);
    if (file === 'manifest') return downloadReply('manifest.json', manifestText(firmware), TEXT);
    if (file === 'elf') return downloadReply(`${safeName(firmware)}.elf`, await library.elfs.open(firmware));
    if (file !== 'ota' && file !== 'yaml' && file !== 'log')
      throw badRequest('Ask for factory, manifest, ota, elf, yaml or log');
    if (!firmware.attachments) throw notFound(`Only firmware that was built here has a ${file} file`);
    const name = `${safeName(firmware)}.${file === 'ota' ? 'ota.bin' : file}`;
    return downloadReply(name, await files.get(firmware.attachments[file], name), file === 'ota' ? undefined : TEXT);
  });
}

function manifestText({ name, version, builds }: Firmware): string {
  const listed = builds.map(({ chipFamily, serialType, parts }) => ({
    chipFamily,
    serialType,
    parts: parts.map(({ path, offset }) => ({ path, offset })),
  }));
  return `${JSON.stringify({ name, version, builds: listed }, null, 2)}\n`;
}
