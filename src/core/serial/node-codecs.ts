import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { COMPRESSION_LEVEL, type Codecs } from '@shared/flasher/codecs';

const deflateOffThread = promisify(deflate);

export const nodeCodecs: Codecs = {
  md5: (bytes) => createHash('md5').update(bytes).digest('hex'),
  deflate: (bytes) => deflateOffThread(bytes, { level: COMPRESSION_LEVEL }),
};
