import { contextBridge } from 'electron';
import type { DesktopBridge } from '@shared/desktop';

const bridge: DesktopBridge = {
  platform: process.platform,
};

contextBridge.exposeInMainWorld('desktop', bridge);
