import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const APP_FOLDER = fileURLToPath(new URL('..', import.meta.url));
const DOWNLOAD_LIMIT_MS = 10 * 60_000;
/** Electron that dies this soon never showed a window. */
const LAUNCH_MS = 10_000;
/** The app's own exit codes: its user gave up, or an option is wrong. */
const EXPLAINED_CODES = [2, 3];

const options = process.argv.slice(2);

/** Asking the package for its program downloads that the first time. Only its first line of output is for the user. */
function findElectron() {
  const lookup = spawnSync(process.execPath, ['-e', "require('fs').writeSync(3, require('electron'))"], {
    stdio: ['ignore', 'inherit', 'ignore', 'pipe'],
    timeout: DOWNLOAD_LIMIT_MS,
  });
  return lookup.status === 0 ? String(lookup.output[3]) : undefined;
}

/** Opens the desktop app and answers once it is closed, or answers with the reason why it cannot be opened. */
async function runDesktop() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  const electron = findElectron();
  if (!electron) return 'Electron could not be downloaded';

  const launched = Date.now();
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Terminals inside editors that are built on Electron can pass this on, and it would turn the app into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [APP_FOLDER, ...asRoot, ...options], { stdio: 'inherit', env });
  let isStopped = false;
  function stop(signal) {
    isStopped = true;
    // On Windows this would end it with no time to close, and the console has told it already.
    if (process.platform !== 'win32') child.kill(signal);
  }
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [code] = await once(child, 'exit').catch(() => [1]);
  process.off('SIGINT', stop).off('SIGTERM', stop);

  if (isStopped) return undefined;
  if (code !== 0 && !EXPLAINED_CODES.includes(code) && Date.now() - launched < LAUNCH_MS)
    return 'Electron could not start';
  process.exitCode = code ?? 1;
  return undefined;
}

const obstacle = await runDesktop();
if (obstacle) {
  console.log(`${obstacle}, so the same app is served for a browser instead.`);
  process.argv.splice(2, 0, 'serve');
  await import('../bin/wirebench.js');
}
