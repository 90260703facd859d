import type { BrowserWindow } from 'electron';
import type { Logger } from 'pino';
import { ask } from './ask';

const REST_GOES_ON = 'The broker, tasks and flashes go on.';

/** A user's page can loop for ever, or use up its memory. It is left for `safeUrl`, since a reload would do the same. */
export function watchPageHealth(window: BrowserWindow, safeUrl: () => string, log: Logger): void {
  const { webContents } = window;
  let question: AbortController | undefined;
  let isStopping = false;
  const path = () => webContents.getURL().replace(/[?#].*/, '');
  const leave = () => void window.loadURL(safeUrl()).catch(() => {});

  window.on('responsive', () => question?.abort());
  window.on('unresponsive', async () => {
    if (question) return;
    log.warn({ page: path() }, 'The page does not respond');
    question = new AbortController();
    const answer = await ask(window, {
      type: 'warning',
      message: 'This page does not respond',
      detail: `Its code may be in an endless loop. Stopping it loses what was not saved. ${REST_GOES_ON}`,
      buttons: ['Wait', 'Stop the page'],
      signal: question.signal,
    });
    question = undefined;
    if (answer === 'Wait' || window.isDestroyed()) return;
    isStopping = true;
    webContents.forcefullyCrashRenderer();
  });

  webContents.on('render-process-gone', async (_event, { reason }) => {
    question?.abort();
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    if (isStopping) {
      isStopping = false;
      return void setImmediate(leave);
    }
    log.error({ page: path(), reason }, 'The page has crashed');
    const answer = await ask(window, {
      type: 'error',
      message: reason === 'oom' ? 'This page ran out of memory' : 'This page has crashed',
      detail: `All that was saved is safe. ${REST_GOES_ON}`,
      buttons: ['Go to the start', 'Reload'],
    });
    if (window.isDestroyed()) return;
    if (answer === 'Reload') webContents.reload();
    else leave();
  });
}
