import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { notFound } from '@shared/api/errors';
import { sha256Of } from '../../sha256';
import { readIfPresent, replaceFile } from '../../store/durable-files';
import { PROGRAM_FILE } from './twin';

const KEPT = 6;

/** A twin's firmware is in no library, so what it may be sent, or put back on, is kept beside it. */
export class KeptPrograms {
  /** The file of the one that it has now. */
  readonly running: string;
  private readonly kept: string;

  constructor(folder: string) {
    this.running = join(folder, PROGRAM_FILE);
    this.kept = join(folder, 'kept');
  }

  /** Gives its name. */
  async keep(program: Buffer): Promise<string> {
    const name = sha256Of(program).slice(0, 16);
    await mkdir(this.kept, { recursive: true, mode: 0o700 });
    await replaceFile(join(this.kept, name), program);
    const dated = async (each: string) => ({ each, at: (await stat(join(this.kept, each))).mtimeMs });
    const all = await Promise.all((await readdir(this.kept)).map(dated));
    for (const { each } of all.sort((a, b) => b.at - a.at).slice(KEPT)) await rm(join(this.kept, each));
    return name;
  }

  async keepRunning(): Promise<string> {
    return this.keep(await readFile(this.running));
  }

  async read(name: string): Promise<Buffer> {
    const program = await readIfPresent(join(this.kept, name));
    if (!program) throw notFound(`That firmware of its twin is gone: only the last ${KEPT} are kept.`);
    return program;
  }
}
