import { app, type BrowserWindow } from 'electron';
import { ask } from './ask';
import { noteAttempt } from './unsaved-work';

interface Quitting {
  window: BrowserWindow;
  /** What would be cut short, one line each. */
  workUnderWay(): string[];
  /** Whether closing the window only hides it. */
  staysRunning(): boolean;
  shutDown(): Promise<void>;
}

/** Every way out ends in `shutDown`. Only the user is asked first: a signal or the end of the session is not. */
export function guardQuitting({ window, workUnderWay, staysRunning, shutDown }: Quitting): void {
  let isAsking = false;
  let isAgreed = false;
  let isQuitting = false;

  async function askToCutShort() {
    isAsking = true;
    const answer = await ask(window, {
      type: 'warning',
      message: 'Quit in the middle of flashing?',
      detail: `${workUnderWay().join('\n')}\n\nA board that is only partly written does not start until it is flashed again.`,
      buttons: ['Keep flashing', 'Quit anyway'],
    });
    isAsking = false;
    isAgreed = answer === 'Quit anyway';
    if (isAgreed) app.quit();
  }

  app.on('before-quit', (event) => {
    isQuitting = isAgreed || window.isDestroyed() || workUnderWay().length === 0;
    if (isQuitting) return;
    event.preventDefault();
    if (!isAsking) void askToCutShort();
  });
  // A page with unsaved work has called the quit off.
  const onCalledOff = (event: Electron.Event) => event.defaultPrevented || (isQuitting = isAgreed = false);
  window.webContents.on('will-prevent-unload', onCalledOff);
  app.on('browser-window-created', (_event, { webContents }) => webContents.on('will-prevent-unload', onCalledOff));

  window.on('close', (event) => {
    if (isQuitting) return noteAttempt(window, () => app.quit());
    event.preventDefault();
    if (!staysRunning()) return void setImmediate(() => app.quit());
    // Hidden at once, a full-screen window leaves a black screen on macOS.
    if (window.isFullScreen()) window.once('leave-full-screen', () => window.hide()).setFullScreen(false);
    else window.hide();
  });
  window.on('query-session-end', (event) => workUnderWay().length > 0 && event.preventDefault());

  let closing: Promise<void> | undefined;
  const exit = () => void (closing ??= shutDown().finally(() => app.exit()));
  app.on('will-quit', (event) => {
    event.preventDefault();
    exit();
  });
  window.on('closed', exit).on('session-end', exit);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, exit);
}
