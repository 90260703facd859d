import PQueue from 'p-queue';
import { otaEntriesIn } from '@shared/definitions/import/device-copy';
import { Places } from '@shared/definitions/import/places';
import { deviceNameFor, isAdopted } from '@shared/entities/device';
import type { DeviceDefinition, FolderLink } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import type { Folder } from '@shared/entities/folder';
import { omit } from '@shared/values';
import { pacer } from '../../pacer';
import type { Actor, RowError } from '../../store/record-source';
import type { Table } from '../../store/table';
import { FROM_FOLDER, type Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import { hostnameIn, likelyHostname, stemOf } from './find-configurations';
import type { Gathered } from './gather';
import { linkedDefinition, type LinkedDefinition } from './linked-definition';

/** The configurations of a folder that have had their definition and device. What a user then deletes is not made again. */
export interface SeenRow {
  id: string;
  paths: string[];
}

type Stored = Item<LinkedDefinition>;

const LONGEST_NAME = 64;

function throwFirst([refused]: RowError[]): void {
  if (refused) throw refused.error;
}

/** Keeps definitions and devices in step with what folders hold. It deletes none. */
export class Linking {
  /** Two folders may want the same name. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly definitions: Definitions,
    private readonly devices: DevicesFeature,
    private readonly seen: Table<SeenRow>,
  ) {}

  definitionsOf(folder: string): Stored[] {
    return this.definitions.definitions.all().filter((each): each is Stored => each.linked?.folder === folder);
  }

  apply(folder: Folder, found: Gathered[], actor: Actor): Promise<void> {
    return this.turns.add(async () => {
      const seen = new Set(this.seen.get(folder.name)?.paths);
      const linked = await this.storeDefinitions(folder, found, seen, actor);
      await this.storeDevices(
        linked.filter(([{ linked: link }]) => !seen.has(link.path)),
        actor,
      );
      const whole = linked.flatMap(([{ name }, { missingFiles }]) => (missingFiles.length > 0 ? [] : name));
      await this.devices.deployments.assumeRunning(
        this.devices.devices.all().filter((each) => whole.includes(each.deviceDefinition)),
      );
      if (found.some(({ path }) => !seen.has(path)))
        await this.seen.commit(() => ({
          put: [{ id: folder.name, paths: [...new Set([...seen, ...found.map(({ path }) => path)])] }],
        }));
    });
  }

  /** For before the definition that refers to its files is stored. */
  keepFilesOf(found: Gathered[]): Promise<void> {
    const entries = found.flatMap(({ files, references }) =>
      Object.entries(files).map(([path, content]) => ({ path, content, reference: references[path]! })),
    );
    return this.definitions.linkedFiles.keep(entries);
  }

  idle(): Promise<void> {
    return this.turns.onIdle();
  }

  takeIn(folder: string, paths: string[]): Promise<void> {
    const kept = () => this.seen.get(folder)?.paths.filter((path) => !paths.includes(path)) ?? [];
    return this.turns.add(() => this.seen.commit(() => ({ put: [{ id: folder, paths: kept() }] })));
  }

  /** The definitions of folders that are no longer linked stay, as imported files with all that they last read. */
  release(isLinked: (folder: string) => boolean): Promise<void> {
    const { definitions, linkedFiles } = this.definitions;
    const isOrphan = ({ linked }: Item) => linked && !isLinked((linked as FolderLink).folder);
    return this.turns.add(async () => {
      await definitions.rewrite((item) => (isOrphan(item) ? omit(item, ['linked']) : item));
      await this.seen.commit((draft) => ({ drop: [...draft.values()].flatMap(({ id }) => (isLinked(id) ? [] : id)) }));
      await linkedFiles.dropAllBut(definitions.withTrash());
    });
  }

  private async storeDefinitions(folder: Folder, found: Gathered[], seen: Set<string>, actor: Actor) {
    const { definitions } = this.definitions;
    const own = this.definitionsOf(folder.name);
    const byPath = new Map(found.map((each) => [each.path, each]));
    const homeless = this.withoutFile(own.filter(({ linked }) => !byPath.has(linked.path)));
    const names = new Set(definitions.all().map(({ name }) => name.toLowerCase()));
    const pairs: [Gathered, Item<DeviceDefinition>?][] = own.flatMap((each) =>
      byPath.has(each.linked.path) ? [[byPath.get(each.linked.path)!, each]] : [],
    );
    const taken = new Set(own.map(({ linked }) => linked.path));
    for (const each of found.filter(({ path }) => !taken.has(path))) {
      const hostname = hostnameIn(each) ?? likelyHostname(each);
      if (homeless.has(hostname) || !seen.has(each.path)) pairs.push([each, homeless.get(hostname)]);
      homeless.delete(hostname);
    }

    const pause = pacer();
    const linked: [LinkedDefinition, Gathered][] = [];
    const changed: [LinkedDefinition, DeviceDefinition?][] = [];
    for (const [each, before] of pairs) {
      const definition = linkedDefinition(
        this.definitions,
        folder,
        each,
        before?.name ?? freeName(folder, each.path, names),
        before,
      );
      linked.push([definition, each]);
      if (definition !== before) changed.push([definition, before]);
      await pause();
    }
    await this.keepFilesOf(pairs.map(([each]) => each));
    const rows = changed.map(([definition]) => ({ ...definition, [FROM_FOLDER]: definition.linked }));
    throwFirst(await definitions.saveMany(rows, actor, { overwrite: true }));

    const renamed = changed.flatMap(([{ name, linked: link }, before]) =>
      link.hostname === (before?.linked?.hostname ?? link.hostname)
        ? []
        : this.devicesOf(name).flatMap((device) =>
            device.hostname === before!.linked!.hostname ? { name: device.name, hostname: link.hostname } : [],
          ),
    );
    throwFirst(await this.devices.devices.saveMany(renamed, actor, { overwrite: true }));
    return linked;
  }

  /** By hostname: the definitions whose file was renamed, or whose folder was linked before. */
  private withoutFile(gone: Stored[]): Map<string, Item<DeviceDefinition>> {
    const released = this.devices.devices.all().flatMap(({ hostname, deviceDefinition }) => {
      const definition = this.definitions.definitions.get(deviceDefinition);
      return hostname && definition?.config?.imported?.keepsIdentity && !definition.linked
        ? [[hostname, definition] as const]
        : [];
    });
    return new Map([...released, ...gone.map((each) => [each.linked.hostname, each] as const)]);
  }

  private devicesOf(definition: string) {
    return this.devices.devices.all().filter(({ deviceDefinition }) => deviceDefinition === definition);
  }

  /** A board that was adopted by its address becomes the device of its file. */
  private async storeDevices(arrived: [LinkedDefinition, Gathered][], actor: Actor): Promise<void> {
    const { devices } = this.devices;
    const names = new Set(devices.all().map(({ name }) => name));
    const adopted = new Set(devices.all().filter(isAdopted));
    const rows = arrived.flatMap(([{ name: deviceDefinition, linked }, { yaml = '', files }]) => {
      const { hostname } = linked;
      const places = new Places({ yaml, files });
      const otaEnabled = !yaml || places.hasUnseenPackage || otaEntriesIn(places).length > 0;
      const suffix = places.hasUnseenPackage || places.valueAt('esphome', 'name_add_mac_suffix') ? /-[\da-f]{6}$/ : /$/;
      const boards = [...adopted].filter(
        (each) => each.hostname === hostname || each.hostname?.replace(suffix, '') === hostname,
      );
      for (const board of boards) adopted.delete(board);
      if (boards.length > 0 || this.devicesOf(deviceDefinition).length > 0)
        return boards.map(({ name }) => ({ name, deviceDefinition, otaEnabled }));
      const name = deviceNameFor(hostname, (each) => names.has(each));
      names.add(name);
      return { name, hostname, deviceDefinition, otaEnabled };
    });
    throwFirst(await devices.saveMany(rows, actor, { overwrite: true }));
  }
}

/** The file's name; if that is taken, with its subfolder's or the folder's before it. It is added to `taken`. */
function freeName(folder: Folder, path: string, taken: Set<string>): string {
  const plain = (text: string) => text.replace(/[\p{Cc}/\\]/gu, '-').trim();
  const stem = plain(stemOf(path)) || 'device';
  const longer = `${plain(path.split('/').at(-2) ?? folder.name)}-${stem}`;
  const fitting = (text: string, end = '') =>
    text
      .slice(0, LONGEST_NAME - end.length)
      .replace(/\p{Cs}$/u, '')
      .trim() + end;
  let name = fitting(stem);
  for (let count = 1; taken.has(name.toLowerCase()); count++) name = fitting(longer, count > 1 ? `-${count}` : '');
  taken.add(name.toLowerCase());
  return name;
}
