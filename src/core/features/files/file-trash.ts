import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { notFound } from '@shared/api/errors';
import type { TrashItem } from '@shared/records/trash';
import { renameWithRetries } from '../../store/durable-files';
import type { Actor } from '../../store/record-source';
import type { Table } from '../../store/table';

/** Deleted files and folders, each kept in one folder under the id of its deletion. */
export class FileTrash {
  constructor(
    private readonly folder: string,
    private readonly table: Table<TrashItem>,
  ) {}

  list(): TrashItem[] {
    return [...this.table.values()].filter(({ id }) => existsSync(join(this.folder, id)));
  }

  pathOf(id: string): string {
    const item = this.table.get(id);
    if (!item) throw notFound('That file is no longer in the trash');
    return item.name;
  }

  /** Answers with the deletion's id. Noted before it is moved, so that a crash in between cannot leave a file that nobody can find. */
  async take(file: string, path: string, kind: 'file' | 'folder', actor: Actor): Promise<string> {
    const item = {
      id: randomUUID(),
      entity: 'files',
      kind,
      name: path,
      deleted: new Date().toISOString(),
      deletedBy: actor.user,
      record: { path },
    };
    await this.table.commit(() => ({ put: [item] }));
    await mkdir(this.folder, { recursive: true });
    await renameWithRetries(file, join(this.folder, item.id));
    return item.id;
  }

  /** For data that has lost its place and never was a file. */
  async takeText(text: string, path: string, actor: Actor): Promise<void> {
    const draft = join(this.folder, `${randomUUID()}.new`);
    await mkdir(this.folder, { recursive: true });
    await writeFile(draft, text, { flush: true });
    await this.take(draft, path, 'file', actor);
  }

  async giveBack(id: string, target: string): Promise<void> {
    await renameWithRetries(join(this.folder, id), target);
    await this.table.commit(() => ({ drop: [id] }));
  }

  async erase(ids: readonly string[]): Promise<void> {
    for (const id of ids.filter((each) => this.table.get(each)))
      await rm(join(this.folder, id), { recursive: true, force: true });
    await this.table.commit(() => ({ drop: [...ids] }));
  }
}
