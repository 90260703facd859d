import { createRequire } from 'node:module';

/** Honours ELECTRON_OVERRIDE_DIST_PATH, and fails if there is no Electron. */
export const electronPath = () => createRequire(import.meta.url)('electron');

/** Chromium's sandbox refuses to run as root. */
export const rootArguments = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export const desktopEnvironment = (dataFolder, env) => ({
  ...process.env,
  WIREBENCH_DATA: dataFolder,
  WIREBENCH_PORT: '0',
  WIREBENCH_MQTT_PORT: '0',
  WIREBENCH_MQTT_HOST: '127.0.0.1',
  ...env,
});
