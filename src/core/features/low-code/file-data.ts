import { randomUUID } from 'node:crypto';
import { joinPath } from '@shared/files/files';
import type { Actor } from '../../store/record-source';
import type { Table } from '../../store/table';
import type { StoredRecord } from '../../store/table-format';
import type { FileChange, Files } from '../files';
import type { CodeFolder } from './code-folder';

/** One row of a deleted file's data, kept under the id that the file has in the trash. */
export interface TrashedRow {
  id: string;
  deletion: string;
  folder: string;
  name: string;
  row: StoredRecord;
}

const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

/**
 * Keeps an object's records and a task's history with its file, and not with its name: they follow it through a rename, into
 * the trash and back, and a namesake starts with none. Each move adds before it clears, so a crash leaves a copy and loses nothing.
 */
export class FileData {
  constructor(
    private readonly table: Table<TrashedRow>,
    private readonly files: Files,
  ) {}

  /** To be called once the folder is in line with the change. Answers with the names whose data changed. */
  async follow(folder: CodeFolder, { kind, path, from = '', deletion, actor }: FileChange): Promise<string[]> {
    const { data } = folder.kind;
    const [name, was] = [folder.nameAt(path), folder.nameAt(joinPath(from))];
    if (!data) return [];
    if (kind === 'restore') return this.bringBack(folder, deletion!);
    if (kind === 'delete') {
      const gone = name ? [name] : isWithin(folder.path, path) ? [...folder.departed] : [];
      for (const each of gone) if (!folder.files.has(each)) await this.setAside(folder, each, deletion!);
      return [];
    }
    const isRename = was !== undefined && !folder.files.has(was);
    if (!name || !(kind === 'create' || isRename) || folder.files.get(name)?.ignored) return [];
    if (was && data.keyOf(was) === data.keyOf(name)) return [];
    await this.clearLeftovers(folder, name, actor);
    if (isRename) {
      await data.add(name, await data.rowsOf(was));
      await data.clear(was);
    }
    return [name];
  }

  /** Erases the data of files that are no longer in the trash. */
  async dropErased(): Promise<void> {
    const kept = new Set(this.files.trash.list().map(({ id }) => id));
    await this.drop([...this.table.values()].filter(({ deletion }) => !kept.has(deletion)));
  }

  private async setAside({ kind: { data }, path: folder }: CodeFolder, name: string, deletion: string): Promise<void> {
    const rows = await data!.rowsOf(name);
    if (rows.length === 0) return;
    await this.table.commit(() => ({ put: rows.map((row) => ({ id: randomUUID(), deletion, folder, name, row })) }));
    await data!.clear(name);
  }

  private async bringBack(folder: CodeFolder, deletion: string): Promise<string[]> {
    const held = [...this.table.values()].filter((each) => each.deletion === deletion && each.folder === folder.path);
    const names = [...new Set(held.map(({ name }) => name))];
    for (const name of names) {
      await folder.kind.data!.add(
        name,
        held.flatMap((each) => (each.name === name ? [each.row] : [])),
      );
    }
    await this.drop(held);
    return names;
  }

  /** Of a file that an outside editor or an older version deleted. They go to that file in the trash, or there as JSON. */
  private async clearLeftovers(folder: CodeFolder, name: string, actor: Actor): Promise<void> {
    const data = folder.kind.data!;
    const rows = await data.rowsOf(name);
    if (rows.length === 0) return;
    const withData = new Set([...this.table.values()].map(({ deletion }) => deletion));
    const owner = this.files.trash
      .list()
      .findLast(({ id, name: path }) => folder.nameAt(path) === name && !withData.has(id));
    if (owner) return this.setAside(folder, name, owner.id);
    const records = data.worthKeeping?.(rows) ?? [];
    if (records.length > 0)
      await this.files.trash.takeText(JSON.stringify(records), `${folder.path}/${name}.records.json`, actor);
    await data.clear(name);
  }

  private async drop(rows: TrashedRow[]): Promise<void> {
    if (rows.length === 0) return;
    await this.table.commit(() => ({ drop: rows.map(({ id }) => id) }));
    await this.table.compact();
  }
}
