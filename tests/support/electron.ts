import { once } from 'node:events';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, vi } from 'vitest';
import { watchPage } from './browser';
import { ADMIN, APP_FOLDER } from './core';
import { desktopEnvironment, electronPath, rootArguments } from './electron-launch';

/**
 * The built desktop app on free loopback ports, for the length of the test at most. It needs a display: on Linux, run
 * the tests under `xvfb-run`. Native dialogs are played by dialog-double.cjs, and answered with `answer`.
 */
export async function launchDesktop(dataFolder, env) {
  const app = await _electron.launch({
    executablePath: electronPath(),
    args: ['--require', join(import.meta.dirname, 'dialog-double.cjs'), APP_FOLDER, ...rootArguments],
    env: desktopEnvironment(dataFolder, env),
  });
  const child = app.process();
  const exited = once(child, 'exit').then(([code]) => code);
  onTestFinished(async () => {
    if (child.exitCode === null) child.kill();
    // A main process that hangs must not outlive the test.
    const timer = setTimeout(() => child.kill('SIGKILL'), 10_000);
    await exited.finally(() => clearTimeout(timer));
  });

  // A call that interrupts the loading of the core can lose its answer to the garbage collector.
  const hasLoaded = () => app.evaluate(({ Menu }) => Boolean(Menu.getApplicationMenu()) || desk.questions.length > 0);
  await vi.waitUntil(() => hasLoaded().catch(() => false), { timeout: 30_000 });

  const questions = () => app.evaluate(() => desk.questions.map(({ press: _press, ...question }) => question));
  return {
    app,
    exited,
    questions,
    /** The window's page, which is there once the core has started. */
    async page() {
      const page = await app.firstWindow();
      // The main process answers for `beforeunload`; Playwright would try to as well.
      page.on('dialog', () => {});
      return Object.assign(page, { problems: watchPage(page) });
    },
    /** Waits for the dialog with this message, presses a button, and gives the dialog's further text. */
    async answer(message, button) {
      const find = async () => (await questions()).find((question) => question.message.includes(message));
      const { detail, buttons } = await vi.waitUntil(find, { timeout: 30_000 });
      expect(buttons).toContain(button);
      await app.evaluate(
        (_electron, [text, index]) => {
          const { press } = desk.questions.find((question) => question.message.includes(text));
          setImmediate(press, index);
        },
        [message, buttons.indexOf(button)],
      );
      return detail;
    },
    chooseMenu: (label) =>
      app.evaluate(({ Menu }, wanted) => {
        const items = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu.items);
        items.find((item) => item.label === wanted).click();
      }, label),
    /** Calls a method of the main window. */
    window: (method, ...args) =>
      app.evaluate(({ BrowserWindow }, call) => BrowserWindow.fromId(1)[call.method](...call.args), { method, args }),
  };
}

export async function signInOnPage(page) {
  await page.getByLabel('Email').fill(ADMIN.username);
  await page.getByLabel('Password', { exact: true }).fill(ADMIN.password);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Get started' }).waitFor();
  return page;
}
