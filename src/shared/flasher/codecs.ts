/** The heavy work on bytes, which Node does natively and a page does in JavaScript. */
export interface Codecs {
  /** In lower-case hex. */
  md5(bytes: Uint8Array): string;
  /** A zlib stream at `COMPRESSION_LEVEL`. */
  deflate(bytes: Uint8Array): Promise<Uint8Array>;
}

export const COMPRESSION_LEVEL = 9;
