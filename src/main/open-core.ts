import { createRequire } from 'node:module';
import { app, dialog, shell, type BrowserWindow } from 'electron';
import type { Core } from '@core/core';
import type { EarlyServer } from '@core/http/early-server';
import { createLog } from '@core/log';
import { repairDataFolder } from '@core/open-data-folder';
import { FOLDER_LOCKED } from '@core/store/folder-lock';
import { DAMAGED_DATA } from '@core/store/table-loading';
import { superviseCore, type RunningCore } from '@core/supervisor';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { valueAt } from '@shared/records/search';
import { ask, tell } from './ask';
import { httpOptionsOf, type LaunchOptions } from './launch-options';
import type { OwnPage } from './own-page';
import type { Preferences } from './preferences';

/** What is there before the core. */
export interface Shell {
  options: LaunchOptions;
  preferences: Preferences;
  window: BrowserWindow;
  page: OwnPage;
  early?: EarlyServer;
}

/** esbuild looks for its program beside its library, and no program can be started from inside the app's archive. */
function pointToUnpackedEsbuild(): void {
  const program = process.platform === 'win32' ? 'esbuild.exe' : 'bin/esbuild';
  const packed = createRequire(import.meta.url).resolve(`@esbuild/${process.platform}-${process.arch}/${program}`);
  process.env.ESBUILD_BINARY_PATH = packed.replace(app.getAppPath(), () => `${app.getAppPath()}.unpacked`);
}

/** Starts the core. If it cannot start, says why and offers the ways on; gives nothing when the user quits. */
export async function openCore(
  { window, options, page, early }: Shell,
  onRestart: (core: Core) => void,
): Promise<RunningCore | undefined> {
  if (app.isPackaged) pointToUnpackedEsbuild();
  const { mqtt } = options;
  for (let dataFolder: string | undefined = options.dataFolder; dataFolder;) {
    const http = { ...httpOptionsOf(options), early };
    try {
      const log = createLog(dataFolder);
      return await superviseCore({ dataFolder, appFolder: app.getAppPath(), log, http, mqtt }, onRestart);
    } catch (error) {
      // Not to the log file: the folder may be another program's.
      console.error(messageOf(error));
      dataFolder = window.isDestroyed() ? undefined : await askForWayOn(window, error, dataFolder);
      // The next try takes a port afresh, since the folder's holder may have freed the usual one.
      await early?.close();
      early = page.origin = undefined;
    }
  }
  return undefined;
}

/** Answers with the folder to try next. */
async function askForWayOn(window: BrowserWindow, error: unknown, folder: string): Promise<string | undefined> {
  const ways = new Map<string, () => Promise<string | undefined>>();
  const holderUrl = error instanceof AppError && valueAt(error.extra, 'details.url');
  if (typeof holderUrl === 'string' && /^https?:\/\//.test(holderUrl)) {
    ways.set('Open it in the browser', () =>
      shell.openExternal(holderUrl).then(
        () => undefined,
        () => folder,
      ),
    );
  }
  if (codeOf(error) === DAMAGED_DATA) {
    ways.set('Keep what can be read', async () => {
      await tell(window, 'info', 'Repair', await repairDataFolder(folder).catch(messageOf));
      return folder;
    });
  }
  ways.set('Try again', async () => folder);
  ways.set('Use another folder this time…', async () => {
    const { filePaths } = await dialog.showOpenDialog(window, { properties: ['openDirectory', 'createDirectory'] });
    return filePaths[0] ?? folder;
  });
  ways.set('Quit', async () => undefined);

  const answer = await ask(window, {
    type: 'error',
    message:
      codeOf(error) === FOLDER_LOCKED ? 'Another Wirebench has this data open' : 'Wirebench cannot open its data',
    detail: messageOf(error),
    buttons: [...ways.keys()],
    onEscape: 'Quit',
  });
  return ways.get(answer)?.();
}
