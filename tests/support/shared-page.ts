import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { accessibilityProblems, launchChromium, openPage, screenshot } from './browser';
import { startTestCore } from './core';

/** Finders for what a user sees on a page. */
export const finders = (pageOf) => ({
  button: (name, within = pageOf()) => within.getByRole('button', { name, exact: true }),
  dialog: (name) => pageOf().getByRole('dialog', { name }),
  shown: (text) => pageOf().getByText(text, { exact: true }).first().waitFor(),
  async rowAction(row, action) {
    await pageOf()
      .getByRole('button', { name: `Actions for ${row}`, exact: true })
      .click();
    await pageOf().getByRole('menuitem', { name: action, exact: true }).click();
  },
  async choose(label, option, within = pageOf()) {
    await within.getByRole('combobox', { name: label, exact: true }).click();
    await pageOf().getByRole('option', { name: option, exact: true }).click();
  },
  /** Takes a screenshot and checks accessibility. */
  async inspect(name) {
    await screenshot(pageOf(), name);
    expect(await accessibilityProblems(pageOf())).toEqual([]);
  },
});

/** One core and one signed-in Chromium page for a whole test file. `app` is filled in before its first test. */
export function sharedPage() {
  const app = {};
  beforeAll(async () => {
    [app.core, app.browser] = await Promise.all([startTestCore(), launchChromium()]);
    app.api = app.core.api;
    app.page = await openPage(app.browser, app.core.url, app.api.token);
  });
  afterEach(() => expect(app.page.problems.splice(0)).toEqual([]));
  afterAll(() => Promise.all([app.browser.close(), app.core.close()]));
  return { app, ...finders(() => app.page) };
}
