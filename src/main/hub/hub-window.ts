import { app, BrowserWindow, session, type Session } from 'electron';
import { messageOf } from '@shared/api/errors';
import { harden } from '../hardening';
import type { Preferences } from '../preferences';
import { bringToFront, windowOptions } from '../window';
import { hubOriginOf } from './address';
import { CONNECT_URL, connectPage } from './connect-page';
import { askForSerialPorts } from './serial-chooser';
import { HubTrust } from './trust';

/** Chromium's code for a load that another has replaced, or that the user has called off. */
const ABORTED = -3;

/**
 * Shows a hub beside this computer's own window. Its page comes from another computer and perhaps another version, so
 * it gets a session of its own and no bridge to this process. It flashes by Web Serial, as in a browser.
 */
export class HubWindow {
  private window?: BrowserWindow;
  private origin?: string;
  private readonly session: Session = session.fromPartition('persist:hub');

  constructor(
    private readonly preferences: Preferences,
    private readonly ownWindow: BrowserWindow,
  ) {
    harden(this.session, () => this.origin, ['serial']);
    askForSerialPorts(this.session);
    const trust = new HubTrust(preferences);
    app.on('certificate-error', async (event, contents, url, _error, { data }, accept, isMainFrame) => {
      const { window, origin } = this;
      if (contents?.session !== this.session || !origin || new URL(url).host !== new URL(origin).host) return;
      event.preventDefault();
      // A page that is open must not be able to raise the question, or raise it at each try of its websocket.
      accept(trust.knows(origin, data) || (isMainFrame && !!window && (await trust.ask(window, origin, data))));
    });
  }

  get isOpen(): boolean {
    return this.window !== undefined;
  }

  /** Where one of its windows starts. Nothing for a window that is not the hub's. */
  startOf({ webContents }: BrowserWindow): string | undefined {
    return webContents.session === this.session ? `${this.origin}/admin` : undefined;
  }

  askForAddress(address = this.preferences.values.hub ?? '', problem?: string): void {
    this.load(connectPage(address, problem));
  }

  connect(address: string): void {
    try {
      this.origin = hubOriginOf(address);
    } catch (error) {
      return this.askForAddress(address, messageOf(error));
    }
    this.load(`${this.origin}/admin`);
  }

  private load(url: string): void {
    this.window ??= this.create();
    bringToFront(this.window);
    // A failure is heard as `did-fail-load`.
    this.window.loadURL(url).catch(() => {});
  }

  private create(): BrowserWindow {
    const { width, height } = this.ownWindow.getNormalBounds();
    const window = new BrowserWindow({ ...windowOptions({ session: this.session }), width, height });
    const { webContents } = window;
    const isAtHub = () => webContents.getURL().startsWith(`${this.origin}/`);
    // The two windows look alike, and it matters whose devices are on the screen.
    window.on('page-title-updated', (event, title) => {
      event.preventDefault();
      window.setTitle(isAtHub() ? `${title} (hub ${new URL(this.origin!).host})` : title);
    });
    webContents.on('will-navigate', ({ url }) => {
      if (!url.startsWith(CONNECT_URL) || !webContents.getURL().startsWith('data:')) return;
      const { searchParams } = new URL(url);
      setImmediate(() =>
        searchParams.has('leave') ? window.close() : this.connect(searchParams.get('address') ?? ''),
      );
    });
    webContents.on('did-navigate', () => isAtHub() && this.preferences.set({ hub: this.origin, isAtHub: true }));
    webContents.on('did-fail-load', (_event, code, reason, _url, isMainFrame) => {
      if (!isMainFrame || code === ABORTED) return;
      const problem = reason.startsWith('ERR_CERT')
        ? 'Its certificate was not trusted.'
        : reason.startsWith('ERR_SSL')
          ? 'It does not speak HTTPS. Start it with --https.'
          : `The hub does not answer (${reason}). Check that it runs, and that this computer is on its network.`;
      setImmediate(() => window.isDestroyed() || this.askForAddress(this.origin, problem));
    });

    let isQuitting = false;
    const noteQuitting = () => (isQuitting = true);
    app.on('before-quit', noteQuitting);
    // The user has stayed after all.
    window.on('focus', () => (isQuitting = false));
    window.on('closed', () => {
      this.window = undefined;
      app.off('before-quit', noteQuitting);
      if (isQuitting) return;
      this.preferences.set({ isAtHub: false });
      bringToFront(this.ownWindow);
    });
    return window;
  }
}
