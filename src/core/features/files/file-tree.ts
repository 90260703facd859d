import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, realpath, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import PQueue from 'p-queue';
import { AppError, badRequest, codeOf, notFound } from '@shared/api/errors';
import { joinPath, MAX_TEXT_BYTES, type FileEntry, type FileView } from '@shared/files/files';
import { resolveInside } from '../../paths/resolve-inside';
import { renameWithRetries, storageFailure, syncFolder } from '../../store/durable-files';
import type { Actor } from '../../store/record-source';
import { digestOfText } from '../../user-code/compiler';
import type { FileTrash } from './file-trash';

export interface FileChange {
  kind: 'create' | 'update' | 'delete' | 'move' | 'restore';
  path: string;
  from?: string;
  /** For `delete` and `restore`: the id in the trash. */
  deletion?: string;
  actor: Actor;
}

const exists = (path: string) => new AppError(409, 'duplicate_id', `"${path}" already exists`);

function textOf(bytes: Buffer): string | undefined {
  // A byte-order mark stays in the text, so that a save can write it back.
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** The user's files. Every path goes through the one resolver, and changes take turns. */
export class FileTree {
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    readonly root: string,
    /** On the same disk, outside the root: a file is written there and then moved into place. */
    private readonly scratch: string,
    private readonly trash: FileTrash,
    private readonly onChange: (change: FileChange) => Promise<void>,
  ) {}

  async locate(path: string): Promise<{ file: string; entry: FileEntry }> {
    const file = await resolveInside(this.root, path);
    const stats = await stat(file).catch(() => undefined);
    if (!stats?.isFile() && !stats?.isDirectory()) throw notFound(`There is no file "${path}"`);
    const clean = joinPath(path);
    const type = stats.isFile() ? 'file' : 'folder';
    return {
      file,
      entry: {
        name: clean.split('/').at(-1)!,
        path: clean,
        type,
        size: stats.isFile() ? stats.size : 0,
        modified: stats.mtime.toISOString(),
      },
    };
  }

  async view(path: string): Promise<FileView> {
    const { file, entry } = await this.locate(path);
    if (entry.type === 'folder') {
      // What the resolver would refuse to open is not offered.
      const found = await Promise.all(
        (await readdir(file)).map((name) => this.locate(joinPath(path, name)).catch(() => undefined)),
      );
      return { ...entry, items: found.flatMap((each) => each?.entry ?? []) };
    }
    if (entry.size > MAX_TEXT_BYTES) return entry;
    const bytes = await readFile(file);
    return { ...entry, content: textOf(bytes), revision: digestOfText(bytes) };
  }

  /** With a `revision`, only over that version of the file; with `null`, only where there is none. */
  async save(path: string, content: string, revision: string | null | undefined, actor: Actor): Promise<FileView> {
    await this.place(path, [content], actor, async (file) => {
      if (revision === null && existsSync(file)) throw exists(path);
      if (!revision) return;
      const current = existsSync(file) ? await this.view(path) : undefined;
      if (current?.revision === revision) return;
      throw new AppError(
        409,
        'conflict',
        `"${path}" was ${current ? 'changed' : 'deleted'} on disk since it was opened.`,
        { details: { current } },
      );
    });
    return { ...(await this.locate(path)).entry, content, revision: digestOfText(content) };
  }

  /** What an upload replaces goes to the trash. */
  async upload(path: string, content: Readable, overwrite: boolean, actor: Actor): Promise<FileEntry> {
    if (!overwrite && existsSync(await resolveInside(this.root, path))) throw exists(path);
    await this.place(path, content, actor, async (file) => {
      if (!existsSync(file)) return;
      if (!overwrite) throw exists(path);
      await this.trash.take(file, joinPath(path), 'file', actor);
    });
    return (await this.locate(path)).entry;
  }

  async makeFolder(path: string, actor: Actor): Promise<FileEntry> {
    await this.change(async () => {
      const folder = await resolveInside(this.root, path);
      if (existsSync(folder)) throw exists(path);
      await makeFolders(folder);
      return { kind: 'create', path, actor };
    });
    return (await this.locate(path)).entry;
  }

  async move(from: string, path: string, actor: Actor): Promise<FileEntry> {
    await this.change(async () => {
      const [{ file }, target] = [await this.locate(from), await resolveInside(this.root, path)];
      if (joinPath(from) === '' || joinPath(path).startsWith(`${joinPath(from)}/`))
        throw badRequest('A folder cannot be moved into itself');
      // On Windows and macOS a name that differs only in case is the same file, which may be renamed to it.
      const isCaseChange =
        existsSync(target) &&
        target !== file &&
        (await realpath(target)) === (await realpath(file)) &&
        target.toLowerCase() === file.toLowerCase();
      if (existsSync(target) && !isCaseChange) throw exists(path);
      await makeFolders(dirname(target));
      await renameWithRetries(file, target);
      return { kind: 'move', path, from, actor };
    });
    return (await this.locate(path)).entry;
  }

  remove(path: string, actor: Actor): Promise<void> {
    return this.change(async () => {
      const { file, entry } = await this.locate(path);
      if (entry.path === '') throw badRequest('The root folder cannot be deleted');
      return { kind: 'delete', path, actor, deletion: await this.trash.take(file, entry.path, entry.type, actor) };
    });
  }

  restore(id: string, actor: Actor): Promise<void> {
    return this.change(async () => {
      const path = this.trash.pathOf(id);
      const target = await resolveInside(this.root, path);
      if (existsSync(target))
        throw new AppError(409, 'duplicate_id', `There is another "${path}" now. Rename or delete that one first.`);
      await makeFolders(dirname(target));
      await this.trash.giveBack(id, target);
      return { kind: 'restore', path, actor, deletion: id };
    });
  }

  private async place(
    path: string,
    content: Readable | string[],
    actor: Actor,
    makeWay: (file: string) => Promise<void>,
  ): Promise<void> {
    await resolveInside(this.root, path);
    await mkdir(this.scratch, { recursive: true });
    const draft = join(this.scratch, randomUUID());
    try {
      await pipeline(content, createWriteStream(draft, { flush: true })).catch((error: unknown) => {
        throw error instanceof AppError ? error : storageFailure(error);
      });
      await this.change(async () => {
        const named = await resolveInside(this.root, path);
        const before = await stat(named).catch(() => undefined);
        if (before?.isDirectory()) throw new AppError(409, 'duplicate_id', `"${path}" is a folder`);
        // A link inside the root stays a link, and a script stays runnable.
        const file = before ? await realpath(named) : named;
        await makeWay(file);
        if (before) await chmod(draft, before.mode);
        await makeFolders(dirname(file));
        await renameWithRetries(draft, file);
        await syncFolder(dirname(file));
        return { kind: before ? 'update' : 'create', path, actor };
      });
    } finally {
      await rm(draft, { force: true });
    }
  }

  private async change(work: () => Promise<FileChange>): Promise<void> {
    const change = await this.turns.add(work);
    await this.onChange({ ...change, path: joinPath(change.path) });
  }
}

async function makeFolders(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw ['ENOTDIR', 'EEXIST'].includes(codeOf(error) ?? '')
      ? badRequest('A part of this path is a file, not a folder')
      : storageFailure(error);
  });
}
