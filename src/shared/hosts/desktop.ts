import type { StationEvent, StationRequest, StationView } from '../flasher/station-contract';

export const STATION_CHANNEL = 'station';

/** What the preload script gives a page in the desktop app, as `window.desktop`. A browser has none. */
export interface DesktopBridge {
  platform: string;
  /** The serial ports of the main process. */
  station: {
    send(token: string, request: StationRequest): Promise<StationView>;
    listen(listener: (event: StationEvent) => void): void;
  };
}
