import { badRequest, tooLarge } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';
import { binaryContent, isBinaryPath } from '@shared/definitions/binary-files';

/** The file's text, with its byte order mark if it has one. ESPHome reads only UTF-8. */
export async function readTextFile(file: File): Promise<string> {
  if (file.size > limits.yamlBytes)
    throw tooLarge(`${file.name} is larger than the limit of ${inMegabytes(limits.yamlBytes)}`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw badRequest(`${file.name} is not UTF-8 text. Save it as UTF-8 and choose it again.`);
  }
}

/** A file as a definition keeps it under this path. */
export const readDefinitionFile = async (path: string, file: File) =>
  isBinaryPath(path) ? binaryContent(file.name, new Uint8Array(await file.arrayBuffer())) : readTextFile(file);
