export const FOLDERS_PATH = '/admin/fleet/folders';

/** With a file, its editor is open. */
export const folderPath = (name: string, file?: string) =>
  `${FOLDERS_PATH}/${encodeURIComponent(name)}${file ? `?${new URLSearchParams({ file })}` : ''}`;

export const LINK_FOLDER_PATH = `${FOLDERS_PATH}?link=1`;
