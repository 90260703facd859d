import { createHash } from 'node:crypto';

/** In hex. */
export const sha256Of = (data: Uint8Array | string) => createHash('sha256').update(data).digest('hex');
