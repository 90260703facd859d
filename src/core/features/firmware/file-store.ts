import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@shared/api/errors';
import { sha256Of } from '../../sha256';
import { readIfPresent, replaceFile, storageFailure } from '../../store/durable-files';

/** A file that no record names may belong to an import that is still under way. */
const GRACE_MS = 3600_000;

/** Files named by their SHA-256, so that equal parts are kept once and a damaged one is noticed. */
export class FileStore {
  private readonly writing = new Map<string, Promise<void>>();

  constructor(private readonly folder: string) {}

  async put(content: Uint8Array | string): Promise<string> {
    const hash = sha256Of(content);
    if (!this.writing.has(hash))
      this.writing.set(
        hash,
        this.write(hash, content).finally(() => this.writing.delete(hash)),
      );
    await this.writing.get(hash);
    return hash;
  }

  async get(hash: string, name: string): Promise<Buffer> {
    const bytes = await readIfPresent(join(this.folder, hash));
    if (!bytes) throw new AppError(404, 'not_found', `${name} is not in the library. Build or import it again.`);
    if (sha256Of(bytes) !== hash)
      throw new AppError(409, 'damaged', `${name} is damaged on disk. Build or import it again.`);
    return bytes;
  }

  /** Nothing if it is missing or damaged. */
  async find(hash: string): Promise<Buffer | undefined> {
    const bytes = await readIfPresent(join(this.folder, hash));
    return bytes && sha256Of(bytes) === hash ? bytes : undefined;
  }

  async removeAllBut(kept: Set<string>): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      const path = join(this.folder, name);
      if (!kept.has(name) && (await stat(path)).mtimeMs < Date.now() - GRACE_MS) await rm(path, { force: true });
    }
  }

  private async write(hash: string, content: Uint8Array | string): Promise<void> {
    try {
      await mkdir(this.folder, { recursive: true });
      await replaceFile(join(this.folder, hash), content);
    } catch (error) {
      throw storageFailure(error);
    }
  }
}
