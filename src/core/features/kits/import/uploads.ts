import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { AppError, notFound } from '@shared/api/errors';
import type { KitUpload } from '@shared/kits/kit';
import { storageFailure } from '../../../store/durable-files';
import type { Contents } from '../format/contents';
import { openEnvelope, readEnvelope, type Envelope } from '../format/envelope';
import { unpackKit } from './import-kit';
import type { KitParts } from '../parts';

const KEPT_MS = 30 * 60_000;
const KEPT_UPLOADS = 4;

interface Upload {
  scratch: string;
  envelope: Envelope;
  contents?: Contents;
  expiry: NodeJS.Timeout;
}

export const removeScratch = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** Kits between their upload and their import. Once opened they lie in the clear, so none is kept for long. */
export class Uploads {
  private readonly uploads = new Map<string, Upload>();

  constructor(
    private readonly parts: KitParts,
    private readonly inTurn: (work: () => Promise<void>) => Promise<void>,
  ) {}

  async add(stream: Readable, scratch: string): Promise<KitUpload> {
    const [id, file] = [randomUUID(), join(scratch, 'upload')];
    try {
      await pipeline(stream, createWriteStream(file));
      const envelope = await readEnvelope(file);
      this.uploads.set(id, { scratch, envelope, expiry: setTimeout(() => this.expire(id), KEPT_MS).unref() });
      for (const old of [...this.uploads.keys()].slice(0, -KEPT_UPLOADS)) this.expire(old);
      return { id, encrypted: envelope.encryption !== undefined };
    } catch (error) {
      await removeScratch(scratch);
      throw error instanceof AppError ? error : storageFailure(error);
    }
  }

  /** A wrong passphrase leaves the upload for another try. */
  async open(id: string, passphrase?: string): Promise<Contents> {
    const upload = this.uploads.get(id);
    if (!upload) throw notFound('This upload has expired. Choose the kit again.');
    upload.expiry.refresh();
    if (upload.contents) return upload.contents;
    const kit = await openEnvelope(upload.envelope, passphrase);
    try {
      return (upload.contents = await unpackKit(this.parts, kit, upload));
    } catch (error) {
      await this.remove(id);
      throw error;
    }
  }

  async remove(id: string): Promise<void> {
    const upload = this.uploads.get(id);
    this.uploads.delete(id);
    clearTimeout(upload?.expiry);
    if (upload) await removeScratch(upload.scratch);
  }

  async removeAll(): Promise<void> {
    for (const id of this.uploads.keys()) await this.remove(id);
  }

  private expire(id: string): void {
    this.inTurn(() => this.remove(id)).catch((err: unknown) =>
      this.parts.services.log.warn({ err }, 'Could not remove an uploaded kit'),
    );
  }
}
