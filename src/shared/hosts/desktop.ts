import type { StationEvent, StationRequest, StationView } from '../flasher/station-contract';

export const CORE_CHANNEL = 'core';
export const STATION_CHANNEL = 'station';
export const CHOOSE_FOLDER_CHANNEL = 'choose-folder';

/** What the preload script gives a page in the desktop app, as `window.desktop`. A browser has none. */
export interface DesktopBridge {
  platform: string;
  /** The page starts before the core. This says that it has its files, and resolves once the core runs. */
  untilCoreRuns(): Promise<void>;
  /** The system's dialog. Nothing if it is cancelled. */
  chooseFolder(): Promise<string | undefined>;
  /** The serial ports of the main process. */
  station: {
    send(token: string, request: StationRequest): Promise<StationView>;
    listen(listener: (event: StationEvent) => void): void;
  };
}
