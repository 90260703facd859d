import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard, dialog, nativeImage, shell, type BrowserWindow } from 'electron';
import type { Core } from '@core/core';
import { NOTICES_FILE } from '@shared/support/about';
import { ask } from './ask';
import { iconPath } from './window';

export async function openPath(path: string): Promise<void> {
  const failure = await shell.openPath(path);
  if (failure) throw new Error(`${path} could not be opened: ${failure}`);
}

export async function showAbout(window: BrowserWindow, { features, url }: Core): Promise<void> {
  const { version, system, electron, node, dataFolder } = features.support.about();
  const facts = [`Electron ${electron}, Node ${node}`, system, `Address: ${url}`, `Data folder: ${dataFolder}`].join(
    '\n',
  );
  const message = `Wirebench ${version}`;
  const answer = await ask(window, {
    icon: nativeImage.createFromPath(iconPath('window')).resize({ width: 64 }),
    message,
    detail: `From a bare ESP32 to a managed, talking device.\nMIT licence.\n\n${facts}`,
    buttons: ['OK', 'Copy'],
  });
  if (answer === 'Copy') await clipboard.writeText(`${message}\n${facts}`);
}

export async function showNotices(): Promise<void> {
  // Other programs cannot read inside the app's archive.
  const copy = join(app.getPath('userData'), NOTICES_FILE);
  await writeFile(copy, await readFile(join(app.getAppPath(), 'out', NOTICES_FILE)));
  await openPath(copy);
}

export async function saveSupportBundle(window: BrowserWindow, { features }: Core): Promise<void> {
  const { name, text } = await features.support.bundle();
  const { filePath } = await dialog.showSaveDialog(window, {
    title: 'Save a support bundle (passwords and keys are removed)',
    defaultPath: join(app.getPath('downloads'), name),
  });
  if (!filePath) return;
  await writeFile(filePath, text);
  shell.showItemInFolder(filePath);
}
