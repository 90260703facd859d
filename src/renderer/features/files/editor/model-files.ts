import { AppError, codeOf } from '@shared/api/errors';
import { encodeFilePath, parentOf } from '@shared/files/files';
import { isPlainObject } from '@shared/values';
import { fetchFile } from '../file-api';

const BINARY_MAGIC = 'glTF';

function namedUris(bytes: ArrayBuffer): string[] {
  const decoder = new TextDecoder();
  if (decoder.decode(bytes.slice(0, BINARY_MAGIC.length)) === BINARY_MAGIC) return [];
  const { buffers = [], images = [] } = JSON.parse(decoder.decode(bytes)) as Record<string, unknown[] | undefined>;
  const uris = [...buffers, ...images].flatMap((each) =>
    isPlainObject(each) && typeof each.uri === 'string' ? each.uri : [],
  );
  // One with a scheme or a host is inside the model, or nowhere that it may load from.
  return [...new Set(uris)].filter((uri) => !/^([a-z][a-z\d+.-]*:|[/\\])/i.test(uri));
}

/** A `.gltf` keeps its geometry and textures in files beside it. Answers with an address for each, good until the signal. */
export async function filesOfModel(
  bytes: ArrayBuffer,
  path: string,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const folder = `file:///${encodeFilePath(parentOf(path))}/`;
  const entries = namedUris(bytes).map(async (uri) => {
    const file = decodeURIComponent(new URL(uri, folder).pathname).replace(/^\/+/, '');
    const response = await fetchFile(file, signal).catch((error: unknown) => {
      if (codeOf(error) !== 'not_found') throw error;
      throw new AppError(404, 'not_found', `This model needs the file "${file}". Upload that too.`);
    });
    const url = URL.createObjectURL(await response.blob());
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
    return [uri, url] as const;
  });
  return new Map(await Promise.all(entries));
}
