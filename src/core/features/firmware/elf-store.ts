import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip, gzip } from 'node:zlib';
import { notFound } from '@shared/api/errors';
import { sha256Of } from '../../sha256';
import { replaceFile } from '../../store/durable-files';

/** The ELF of each build, by its SHA-256. One is ten times its image, so it is compressed, and stays out of kits. */
export class ElfStore {
  constructor(
    private readonly folder: string,
    private readonly scratch: string,
  ) {}

  async put(elf: Buffer): Promise<string> {
    const hash = sha256Of(elf);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await replaceFile(join(this.folder, `${hash}.gz`), await promisify(gzip)(elf));
    return hash;
  }

  async open({ name, elf }: { name: string; elf?: string }): Promise<Readable> {
    const path = join(this.folder, `${elf}.gz`);
    await access(path).catch(() => {
      throw notFound(`This computer has no ELF for ${name}. Only the one that compiled it with a local ESPHome has.`);
    });
    return createReadStream(path).compose(createGunzip());
  }

  /** As a file, for as long as `read` takes. */
  async withFile<T>(firmware: { name: string; elf?: string }, read: (path: string) => Promise<T>): Promise<T> {
    const [content, path] = [await this.open(firmware), join(this.scratch, `${randomUUID()}.elf`)];
    await mkdir(this.scratch, { recursive: true, mode: 0o700 });
    try {
      await writeFile(path, content, { mode: 0o600 });
      return await read(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  async removeAllBut(kept: (string | undefined)[]): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => []))
      if (!kept.includes(name.replace(/\.gz$/, ''))) await rm(join(this.folder, name), { force: true });
  }
}
