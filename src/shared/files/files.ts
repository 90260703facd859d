/** A larger file can be downloaded, but not opened as text. */
export const MAX_TEXT_BYTES = 5 * 1024 * 1024;

export interface FileEntry {
  name: string;
  /** From the root, with `/` on every system. */
  path: string;
  type: 'file' | 'folder';
  size: number;
  modified: string;
}

export interface FileView extends FileEntry {
  /** A folder's entries. */
  items?: FileEntry[];
  /** A text file exactly as it is, with its byte-order mark and line ends. */
  content?: string;
  /** Send it with a save, which is then refused if the file has changed since. */
  revision?: string;
}

export const encodeFilePath = (path: string) => path.split('/').map(encodeURIComponent).join('/');
export const parentOf = (path: string) => path.split('/').slice(0, -1).join('/');
export const joinPath = (...parts: string[]) =>
  parts
    .flatMap((part) => part.split('/'))
    .filter(Boolean)
    .join('/');
export const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
export const isScript = (path: string) => /^[cm]?[jt]sx?$/.test(extensionOf(path));
