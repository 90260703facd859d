import { createRequire } from 'node:module';
import { _electron } from 'playwright-core';
import { watchPage } from './browser';
import { APP_FOLDER } from './core';

/** Honours ELECTRON_OVERRIDE_DIST_PATH, and fails if there is no Electron. */
export const electronPath = () => createRequire(import.meta.url)('electron');

export const electronArguments = [APP_FOLDER, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

export const desktopEnvironment = (dataFolder, env) => ({
  ...process.env,
  WIREBENCH_DATA: dataFolder,
  WIREBENCH_PORT: '0',
  WIREBENCH_MQTT_PORT: '0',
  WIREBENCH_MQTT_HOST: '127.0.0.1',
  ...env,
});

/** The built desktop app on free loopback ports. It needs a display: on Linux, run the tests under `xvfb-run`. */
export async function launchDesktop(dataFolder, env) {
  const app = await _electron.launch({
    executablePath: electronPath(),
    args: electronArguments,
    env: desktopEnvironment(dataFolder, env),
  });
  const page = await app.firstWindow();
  return { app, page: Object.assign(page, { problems: watchPage(page) }) };
}
