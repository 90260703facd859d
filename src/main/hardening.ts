import { app, shell, webContents, type Session, type WebContents } from 'electron';

const ALLOWED_PERMISSIONS = ['clipboard-sanitized-write', 'notifications', 'fullscreen'];

const originOf = (url: string) => URL.canParse(url) && new URL(url).origin;

/** A session's page stays our page: web links go to the user's browser, and nothing else leaves or is granted. */
export function harden(session: Session, origin: () => string | undefined, morePermissions: string[] = []): void {
  const isOurs = (url: string) => url.startsWith(`${origin()}/`);
  const openOutside = (url: string) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url);
  };
  function confine(contents: WebContents) {
    if (contents.session !== session) return;
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on(
      'will-redirect',
      (event) => event.isMainFrame && originOf(event.url) !== origin() && event.preventDefault(),
    );
    contents.on('will-navigate', (event) => {
      if (isOurs(event.url)) return;
      event.preventDefault();
      openOutside(event.url);
    });
    contents.setWindowOpenHandler(({ url }) => {
      // Another window of ours shares the sign-in, which the user's browser would not. It gets no preload script.
      if (isOurs(url)) return { action: 'allow', overrideBrowserWindowOptions: { autoHideMenuBar: true } };
      openOutside(url);
      return { action: 'deny' };
    });
  }
  webContents.getAllWebContents().forEach(confine);
  app.on('web-contents-created', (_event, contents) => confine(contents));

  const granted = (permission: string, url: string) =>
    originOf(url) === origin() && [...ALLOWED_PERMISSIONS, ...morePermissions].includes(permission);
  session.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(granted(permission, requestingUrl)),
  );
  session.setPermissionCheckHandler((_contents, permission, url) => granted(permission, url));
}

/** Chromium would download its dictionaries as soon as the session exists. */
export function keepSpellingOffline(): void {
  app.on('session-created', (created) => {
    created.setSpellCheckerEnabled(false);
    if (process.platform !== 'darwin') created.setSpellCheckerLanguages([]);
  });
}
