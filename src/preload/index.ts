import { contextBridge, ipcRenderer } from 'electron';
import { CHOOSE_FOLDER_CHANNEL, CORE_CHANNEL, STATION_CHANNEL, type DesktopBridge } from '@shared/hosts/desktop';

let running: Promise<void> | undefined;
const untilCoreRuns = () => (running ??= ipcRenderer.invoke(CORE_CHANNEL));
const ask = (channel: string, payload?: unknown) => untilCoreRuns().then(() => ipcRenderer.invoke(channel, payload));

const bridge: DesktopBridge = {
  platform: process.platform,
  untilCoreRuns,
  chooseFolder: () => ask(CHOOSE_FOLDER_CHANNEL),
  station: {
    send: (token, request) => ask(STATION_CHANNEL, { token, request }),
    listen: (listener) => void ipcRenderer.on(STATION_CHANNEL, (_ipcEvent, event) => listener(event)),
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
