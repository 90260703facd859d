import { app, dialog, shell } from 'electron';
import type { Core } from '@core/core';
import { createLog } from '@core/log';
import { repairDataFolder } from '@core/open-data-folder';
import { DAMAGED_DATA } from '@core/store/table-loading';
import { DEFAULT_HTTP_PORT, superviseCore, type RunningCore } from '@core/supervisor';
import { AppError, codeOf, messageOf } from '@shared/errors';
import { valueAt } from '@shared/search';

const numberIn = (text?: string) => (text ? Number(text) : undefined);

/** Starts the core. If it cannot start, says why and offers the ways on; gives nothing when the user quits. */
export async function openCore(firstFolder: string, onRestart: (core: Core) => void): Promise<RunningCore | undefined> {
  const { env } = process;
  const log = createLog();
  const http = { host: '127.0.0.1', port: numberIn(env.WIREBENCH_PORT) ?? DEFAULT_HTTP_PORT, portIsWish: true };
  const mqtt = { host: env.WIREBENCH_MQTT_HOST, port: numberIn(env.WIREBENCH_MQTT_PORT) };
  for (let dataFolder: string | undefined = firstFolder; dataFolder;) {
    try {
      return await superviseCore({ dataFolder, appFolder: app.getAppPath(), log, http, mqtt }, onRestart);
    } catch (error) {
      log.error(messageOf(error));
      dataFolder = await askForWayOn(error, dataFolder);
    }
  }
  return undefined;
}

/** Answers with the folder to try next. */
async function askForWayOn(error: unknown, folder: string): Promise<string | undefined> {
  const ways = new Map<string, () => Promise<string | undefined>>();
  const holderUrl = error instanceof AppError && valueAt(error.extra, 'details.url');
  if (typeof holderUrl === 'string' && holderUrl.startsWith('http://')) {
    ways.set('Open it in the browser', () => shell.openExternal(holderUrl).then(() => undefined));
  }
  if (codeOf(error) === DAMAGED_DATA) {
    ways.set('Keep what can be read', async () => {
      await dialog.showMessageBox({ message: 'Repair', detail: await repairDataFolder(folder).catch(messageOf) });
      return folder;
    });
  }
  ways.set('Try again', async () => folder);
  ways.set('Use another folder…', async () => {
    const { filePaths } = await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] });
    return filePaths[0] ?? folder;
  });
  ways.set('Quit', async () => undefined);

  const { response } = await dialog.showMessageBox({
    type: 'error',
    title: 'Wirebench',
    message: 'Wirebench cannot open its data',
    detail: messageOf(error),
    buttons: [...ways.keys()],
    cancelId: ways.size - 1,
  });
  return [...ways.values()][response]?.();
}
