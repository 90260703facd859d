import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'electron-builder';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { watchPage } from './browser';
import { APP_FOLDER } from './core';
import { desktopEnvironment } from './electron-launch';
import { peer } from './peers';
import { scratchFolder } from './scratch';

export const IS_LINUX = process.platform === 'linux';

const PROGRAMS = {
  linux: 'wirebench-desktop',
  win32: 'Wirebench.exe',
  darwin: 'Wirebench.app/Contents/MacOS/Wirebench',
};

/** Root may write anywhere, unless it gives up that right. */
export const obeyingModes = () =>
  process.getuid?.() === 0 ? [peer('setpriv'), '--bounding-set=-dac_override', '--inh-caps=-all'] : [];

/** Packages the built app as the installers do, into a read-only folder with spaces in its path. Gives the program. */
export async function installPackagedApp() {
  const output = scratchFolder();
  let unpacked;
  await build({
    projectDir: APP_FOLDER,
    dir: true,
    config: {
      extends: './build/electron-builder.config.js',
      directories: { output },
      afterPack: ({ appOutDir }) => void (unpacked = appOutDir),
    },
  });
  const folder = join(dirname(unpacked), 'Program Files (é)');
  renameSync(unpacked, folder);
  if (process.platform !== 'win32') {
    execFileSync('chmod', ['-R', 'a-w', folder]);
    onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', folder]));
  }
  return join(folder, PROGRAMS[process.platform]);
}

/** Each address that a trace shows being connected to, as `protocol host port`. */
const addressesIn = (trace) =>
  Array.from(
    trace.matchAll(/connect\(\d+(?:<(TCP|UDP))?.*sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"/g),
    ([, protocol, port, host]) => `${protocol} ${host} ${port}`,
  );

/** Chromium asks the kernel whether it has a route for IPv6, by pointing a UDP socket here. It sends nothing. */
const ROUTE_LOOKUP = 'UDP 2001:4860:4860::8888 443';

/** A name server counts as outside, even on loopback. */
export const isOutside = (address) => address !== ROUTE_LOOKUP && !/ (127\.0\.0\.1|::1) (?!53$)/.test(address);

/**
 * Starts the packaged app. Its fuses keep a debugger out of the main process, so the test reaches only the page.
 * On Linux every process of it is traced, and `quit` gives the addresses that they tried to reach.
 * Chromium's sandbox cannot be set up under a tracer, so `program` may be a whole command, which is run as it is.
 */
export async function launchPackaged(program, dataFolder, env) {
  const trace = join(scratchFolder(), 'trace');
  const isTraced = IS_LINUX && !Array.isArray(program);
  const tracer = () => [peer('strace'), '-f', '--seccomp-bpf', '-qq', '-yy', '-e', 'trace=connect', '-o', trace];
  const command = isTraced ? [...obeyingModes(), ...tracer(), program, '--no-sandbox'] : [program].flat();
  const [launcher, ...args] = [...command, '--remote-debugging-port=0'];
  const child = spawn(launcher, args, {
    env: desktopEnvironment(dataFolder, env),
    stdio: ['ignore', 'ignore', 'pipe'],
    detached: IS_LINUX,
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null)
      process.kill(IS_LINUX ? -child.pid : child.pid, 'SIGKILL');
    await exited;
  });
  let output = '';
  child.stderr.on('data', (chunk) => (output += chunk));
  const endpoint = await vi.waitFor(
    () => /DevTools listening on (\S+)/.exec(output)?.[1] ?? Promise.reject(new Error(`It did not start: ${output}`)),
    { timeout: 60_000 },
  );

  // A window that has loaded nothing yet cannot be attached to.
  const targets = `http://${new URL(endpoint).host}/json/list`;
  const hasPage = async () => (await (await fetch(targets)).json()).some(({ url }) => url.startsWith('http'));
  await vi.waitUntil(hasPage, { timeout: 60_000 });
  const browser = await chromium.connectOverCDP(endpoint);
  const [page] = browser.contexts()[0].pages();
  return {
    page: Object.assign(page, { problems: watchPage(page) }),
    browser,
    async quit() {
      const session = await browser.newBrowserCDPSession();
      session.send('Browser.close').catch(() => {});
      const [code] = await exited;
      return { code, reached: isTraced ? [...new Set(addressesIn(readFileSync(trace, 'utf8')))] : [] };
    },
  };
}
