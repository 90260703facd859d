import { powerSaveBlocker, type BrowserWindow } from 'electron';
import type { Core } from '@core/core';
import type { Station } from '@shared/flasher/station';

const LOOK_EVERY_MS = 250;
const NO_PROGRESS_BAR = -1;

/** Keeps the computer awake while boards are flashed, and shows how far they are on the taskbar or the Dock. */
export function watchFlashes(window: BrowserWindow, station: Station, core: () => Core) {
  const workUnderWay = () => [
    ...station.underWay.map(({ port, device, message }) => `${device ? `${device} on ` : ''}${port}: ${message}`),
    ...core()
      .features.flashing.updates.underWay()
      .map(({ job }) => `${job.device}: updating over the air`),
  ];

  let blocker: number | undefined;
  // Updates over the air can be started by any caller of the API, so this looks rather than listens.
  setInterval(() => {
    const isBusy = workUnderWay().length > 0;
    if ((!isBusy && blocker === undefined) || window.isDestroyed()) return;
    const jobs = station.underWay;
    const done = jobs.reduce((sum, { percent = 0 }) => sum + percent / 100, 0);
    window.setProgressBar(jobs.length > 0 ? done / jobs.length : NO_PROGRESS_BAR);
    if (isBusy) return void (blocker ??= powerSaveBlocker.start('prevent-app-suspension'));
    powerSaveBlocker.stop(blocker!);
    blocker = undefined;
  }, LOOK_EVERY_MS).unref();

  return workUnderWay;
}
