import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '@shared/api/errors';
import { runDesktop } from './desktop';
import { keepSpellingOffline } from './hardening';
import { readLaunchOptions } from './launch-options';

// The terminal or launcher that started the app may be gone long before the app is.
for (const output of [process.stdout, process.stderr]) output.on('error', () => {});

const options = readLaunchOptions();
// Each data folder gets a browser profile of its own, and with it its own single instance.
if (options.hasOwnFolder) app.setPath('userData', join(options.dataFolder, 'cache', 'profile'));
// Windows shows notifications only for the id that the installer gave the shortcut.
if (process.platform === 'win32') app.setAppUserModelId('app.wirebench.desktop');
keepSpellingOffline();
// With this feature on, Chromium saves the bytecode of the page's modules and then never uses it.
const disabled = [app.commandLine.getSwitchValue('disable-features'), 'BackgroundResourceFetch'];
app.commandLine.appendSwitch('disable-features', disabled.filter(Boolean).join());

if (app.requestSingleInstanceLock()) {
  runDesktop(options).catch((error: unknown) => {
    console.error(error);
    dialog.showErrorBox('Wirebench cannot start', messageOf(error));
    app.exit(1);
  });
} else {
  console.log('Wirebench is already running; its window has been brought to the front.');
  app.quit();
}
