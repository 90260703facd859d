/** What the preload script gives a page in the desktop app, as `window.desktop`. A browser has none. */
export interface DesktopBridge {
  platform: string;
}
