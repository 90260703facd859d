import { contextBridge, ipcRenderer } from 'electron';
import { CHOOSE_FOLDER_CHANNEL, STATION_CHANNEL, type DesktopBridge } from '@shared/hosts/desktop';

const bridge: DesktopBridge = {
  platform: process.platform,
  chooseFolder: () => ipcRenderer.invoke(CHOOSE_FOLDER_CHANNEL),
  station: {
    send: (token, request) => ipcRenderer.invoke(STATION_CHANNEL, { token, request }),
    listen: (listener) => void ipcRenderer.on(STATION_CHANNEL, (_ipcEvent, event) => listener(event)),
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
