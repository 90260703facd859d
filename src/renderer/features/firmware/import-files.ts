import type { Firmware } from '@shared/entities/firmware';
import { FlashError } from '@shared/flasher/flash-error';
import { fileNameOf, MAX_MANIFEST_BYTES, parseManifest, type Manifest } from '@shared/flasher/manifest';
import { api } from '../../api/client';

const FIRMWARE_FILE_TYPES = '.bin,.json';

/** One import for each manifest among the files, and for each `.bin` that is no part of one. Each can fail alone. */
export async function importsOf(files: File[]): Promise<{ file: File; run(): Promise<Firmware> }[]> {
  const manifests = files.filter(({ name }) => /\.json$/i.test(name));
  const read = await Promise.allSettled(manifests.map(readManifest));
  const isPart = (file: File) =>
    // A manifest's folder holds other images too, and a broken manifest may have meant any file.
    read.some(
      (manifest) =>
        file.webkitRelativePath !== '' ||
        manifest.status === 'rejected' ||
        partPaths(manifest.value).some((path) => fileNameOf(path) === file.name),
    );
  const importImage = (file: File) => api('POST firmwares/import', { query: { name: file.name }, body: file });
  return files
    .filter((file) => manifests.includes(file) || !isPart(file))
    .map((file) => ({ file, run: () => (manifests.includes(file) ? importManifest(file, files) : importImage(file)) }));
}

const partPaths = ({ builds }: Manifest) => [...new Set(builds.flatMap(({ parts }) => parts.map(({ path }) => path)))];

async function importManifest(file: File, files: File[]): Promise<Firmware> {
  const manifest = await readManifest(file);
  const paths = partPaths(manifest);
  const parts = [];
  for (const path of paths) {
    // A folder was chosen, or else single files, of which only the names are known.
    const inFolder = file.webkitRelativePath.slice(0, -file.name.length) + path.replace(/^\.\//, '');
    const exact = files.find(({ webkitRelativePath }) => webkitRelativePath === inFolder);
    const part = exact ?? files.find(({ name }) => name === fileNameOf(path));
    if (!part) continue;
    if (!exact && paths.some((other) => other !== path && fileNameOf(other) === part.name)) {
      throw new Error(`The manifest has several parts named ${part.name}. Import its whole folder instead.`);
    }
    parts.push({ path, ...(await api('POST firmwares/parts', { body: part })) });
  }
  return api('POST firmwares/manifests', { body: { manifest, parts } });
}

async function readManifest(file: File) {
  try {
    return parseManifest(new Uint8Array(await file.slice(0, MAX_MANIFEST_BYTES + 1).arrayBuffer()), file.name);
  } catch (error) {
    throw error instanceof FlashError ? new Error(`${error.message} ${error.hint}`) : error;
  }
}

/** Asks for files, or for a folder, and gives none if the user cancels. */
export function chooseFiles({ folder = false } = {}): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    accept: FIRMWARE_FILE_TYPES,
    webkitdirectory: folder,
  });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () =>
      resolve([...(input.files ?? [])].filter(({ name }) => !folder || /\.(bin|json)$/i.test(name)));
    input.click();
  });
}
