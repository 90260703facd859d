import { app, session, shell, type WebContents } from 'electron';

const ALLOWED_PERMISSIONS = ['clipboard-sanitized-write', 'notifications', 'fullscreen'];

const originOf = (url: string) => URL.canParse(url) && new URL(url).origin;

/** Our page stays our page: web links go to the user's browser, and nothing else leaves or is granted. */
export function harden(origin: string, first: WebContents): void {
  const openOutside = (url: string) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url);
  };
  function confine(contents: WebContents) {
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on(
      'will-redirect',
      (event) => event.isMainFrame && originOf(event.url) !== origin && event.preventDefault(),
    );
    contents.on('will-navigate', (event) => {
      if (event.url.startsWith(`${origin}/`)) return;
      event.preventDefault();
      openOutside(event.url);
    });
    contents.setWindowOpenHandler(({ url }) => {
      // Another window of ours shares the sign-in, which the user's browser would not. It gets no preload script.
      if (url.startsWith(`${origin}/`))
        return { action: 'allow', overrideBrowserWindowOptions: { autoHideMenuBar: true } };
      openOutside(url);
      return { action: 'deny' };
    });
  }
  confine(first);
  app.on('web-contents-created', (_event, contents) => confine(contents));

  const { defaultSession } = session;
  const granted = (permission: string, url: string) =>
    originOf(url) === origin && ALLOWED_PERMISSIONS.includes(permission);
  defaultSession.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(granted(permission, requestingUrl)),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission, url) => granted(permission, url));
}

/** Chromium would download its dictionaries as soon as the session exists. */
export function keepSpellingOffline(): void {
  app.on('session-created', (created) => {
    created.setSpellCheckerEnabled(false);
    if (process.platform !== 'darwin') created.setSpellCheckerLanguages([]);
  });
}
