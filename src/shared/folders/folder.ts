import type { ListedDevice } from '../devices/device-state';

export const CODE_WARNING =
  'A configuration can run code on this computer, and fetch more from the internet. Link only a folder that you trust.';

export interface FolderConfiguration {
  path: string;
  definition: string;
  hostname: string;
  devices: Pick<ListedDevice, 'name' | 'presence' | 'version' | 'firmware'>[];
  /** The names of those that it reads. */
  secrets: string[];
  /** `unchecked` is for want of ESPHome. */
  state: 'ready' | 'resolving' | 'unchecked' | 'problem';
  cause?: string;
}

export interface FolderFile {
  /** From the folder. It starts with `../` for one outside that a configuration reads. */
  path: string;
  isText: boolean;
  /** Those whose configuration reads it. */
  devices: string[];
}

export interface FolderContents {
  /** Why it cannot be read now. The rest is then as it was last seen. */
  problem?: string;
  configurations: FolderConfiguration[];
  /** Each with the configurations that lack it, and the files that it would be written to. */
  missingSecrets: { name: string; configurations: string[]; files: string[] }[];
  files: FolderFile[];
  /** Configurations whose definition was deleted. */
  leftOut: string[];
}

export interface FileCommit {
  commit: string;
  author: string;
  date: string;
  subject: string;
}

/** With no commits and a `problem` where git cannot tell. */
export interface FileHistory {
  commits: FileCommit[];
  problem?: string;
}
