import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

function applicationsFolder(): string {
  if (process.platform === 'win32') return process.env.APPDATA ?? join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

export const usualDataFolder = () => resolve(applicationsFolder(), 'Wirebench', 'data');

/** The same for the desktop app and the command line. */
export function defaultDataFolder(): string {
  return resolve(process.env.WIREBENCH_DATA || usualDataFolder());
}
