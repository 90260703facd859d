import { contextBridge, ipcRenderer } from 'electron';
import { STATION_CHANNEL, type DesktopBridge } from '@shared/hosts/desktop';

const bridge: DesktopBridge = {
  platform: process.platform,
  station: {
    send: (token, request) => ipcRenderer.invoke(STATION_CHANNEL, { token, request }),
    listen: (listener) => void ipcRenderer.on(STATION_CHANNEL, (_ipcEvent, event) => listener(event)),
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
