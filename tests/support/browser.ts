import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { peer } from './peers';

/** A test's page is gone before optimising its code or collecting its garbage pays. This spares a sixth of its CPU time. */
const SHORT_LIVED = '--no-turbofan --single-threaded-gc --min-semi-space-size=32 --initial-old-space-size=256';

/** The headless shell takes a fifth less CPU time than the whole browser. */
export const launchChromium = ({ isWhole = false } = {}) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? peer(isWhole ? 'chromium' : 'chromium-headless-shell'),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-quic',
      `--js-flags=${SHORT_LIVED}`,
    ],
  });

/** Collects what no test should meet: uncaught errors, and requests to another host. */
export function watchPage(page) {
  const problems = [];
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 30_000));
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('request', (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (/^(http|ws)/.test(protocol) && hostname !== '127.0.0.1') problems.push(`Outside request: ${request.url()}`);
  });
  return problems;
}

/** A page of the app, signed in if there is a token. `page.goto('/admin/users')` works, and `page.problems` should stay empty. */
export async function openPage(browser, url, token, options = {}) {
  const localStorage = token
    ? [{ name: 'wirebench.session', value: JSON.stringify({ state: { token }, version: 0 }) }]
    : [];
  const context = await browser.newContext({
    baseURL: url,
    viewport: { width: 1280, height: 720 },
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    storageState: { cookies: [], origins: [{ origin: url, localStorage }] },
    ...options,
  });
  const page = await context.newPage();
  return Object.assign(page, { problems: watchPage(page) });
}

/** The serious and critical findings of axe, one line each: by all its rules, or by those named. */
export async function accessibilityProblems(page, runOnly) {
  // Text that is still fading in has no contrast yet.
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every(({ playState, effect }) => playState !== 'running' || effect.getTiming().iterations === Infinity),
  );
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate((options) => window.axe.run(options), {
    resultTypes: ['violations'],
    iframes: false,
    ...(runOnly && { runOnly }),
  });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ''}`));
}

/** Saves a screenshot if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  mkdirSync(process.env.SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), animations: 'disabled' });
}
