import type { BrowserWindow } from 'electron';
import { ask } from './ask';

/** Time enough for an attempt to reach the page and be refused. */
const ATTEMPT_MS = 10_000;

const attempts = new WeakMap<BrowserWindow, { again(): void; at: number }>();

/** Says how to try again, should the page now refuse to unload and the user then agree to it. */
export const noteAttempt = (window: BrowserWindow, again: () => void) =>
  void attempts.set(window, { again, at: Date.now() });

/** Does something that unloads the page. If the page has unsaved work, it is done again once the user agrees. */
export function leavePage(window: BrowserWindow, leave: () => void): void {
  noteAttempt(window, () => leavePage(window, leave));
  leave();
}

/** Left alone, Electron refuses to unload such a page without a word. */
export function askBeforeDiscarding(window: BrowserWindow): void {
  const { webContents } = window;
  let isAsking = false;
  let isDiscarding = false;
  const latest = () => {
    const attempt = attempts.get(window);
    return attempt && Date.now() - attempt.at < ATTEMPT_MS ? attempt.again : undefined;
  };

  window.on('close', () => noteAttempt(window, () => window.close()));
  webContents.on('did-navigate', () => attempts.delete(window));
  webContents.on('will-prevent-unload', async (event) => {
    if (isDiscarding) {
      isDiscarding = false;
      return event.preventDefault();
    }
    if (isAsking) return;
    // Otherwise it was the page itself that asked to be reloaded.
    const again = latest() ?? (() => webContents.reload());
    attempts.delete(window);
    isAsking = true;
    const answer = await ask(window, {
      type: 'question',
      message: 'Are you sure you want to leave?',
      detail: 'All unsaved changes will be lost',
      buttons: ['Keep editing', 'Discard'],
    });
    isAsking = false;
    isDiscarding = answer === 'Discard';
    if (isDiscarding) again();
  });
}
