import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

const DOWNLOAD_LIMIT_MS = 10 * 60_000;
/** Electron that dies this soon never showed a window. */
const LAUNCH_MS = 10_000;

/** Runs a program in the foreground, passing on the signals that end it. */
async function runToEnd(program, args) {
  const child = spawn(program, args, { stdio: 'inherit' });
  let stopped = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (stopped = child.kill(signal) || true));
  const [code] = await once(child, 'exit').catch(() => [1]);
  return stopped ? 0 : (code ?? 1);
}

/** Opens the desktop app and answers once it is closed, or answers with the reason why it cannot be opened. */
async function runDesktop() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  // Asking the package for its binary downloads it the first time.
  const lookup = spawnSync(process.execPath, ['-p', "require('electron')"], {
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  });
  if (lookup.status !== 0) return 'Electron could not be downloaded';

  const launched = Date.now();
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const code = await runToEnd(lookup.stdout.trim().split('\n').at(-1), ['.', ...asRoot]);
  if (code !== 0 && Date.now() - launched < LAUNCH_MS) return 'Electron could not start';
  process.exitCode = code;
  return undefined;
}

const obstacle = await runDesktop();
if (obstacle) {
  console.log(`${obstacle}, so the same app is served for a browser instead.`);
  process.exitCode = await runToEnd(process.execPath, ['bin/wirebench.js', 'serve', ...process.argv.slice(2)]);
}
