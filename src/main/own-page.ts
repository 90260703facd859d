import { app, type BrowserWindow } from 'electron';
import { harden } from './hardening';

/** The page that this computer's core serves, in the main window. */
export class OwnPage {
  /** Unknown until there is a port. */
  origin?: string;

  constructor(private readonly window: BrowserWindow) {
    harden(window.webContents.session, () => this.origin);
  }

  /** Shows the first page, from which Back leads nowhere. */
  begin(coreUrl: string, path: string): void {
    // Under `npm run dev` the page comes from Vite, which passes API calls on to the core.
    this.origin = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || coreUrl;
    void this.load(path).then(() => this.window.isDestroyed() || this.window.webContents.navigationHistory.clear());
  }

  /** A load fails when another replaces it, or when the user stays with unsaved work. */
  load(path: string): Promise<void> {
    return this.window.loadURL(this.origin + path).catch(() => {});
  }
}
