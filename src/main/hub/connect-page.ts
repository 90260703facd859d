/** The form has no script and no server. The window catches where it would go. */
export const CONNECT_URL = 'wirebench://connect';

const escaped = (text: string) => text.replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);

const STYLE = `
  :root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
  body { background: light-dark(#fff, #191a1f); display: grid; place-items: center; min-height: 90vh; margin: 0; }
  main { width: min(26rem, 90vw); overflow-wrap: anywhere; }
  h1 { font-size: 1.3rem; }
  label { display: block; font-weight: 600; }
  input, button { font: inherit; padding: 0.4rem 0.8rem; border: 1px solid #8888; border-radius: 6px; background: none; }
  input { box-sizing: border-box; width: 100%; margin: 0.3rem 0 1rem; font-family: monospace; }
  button:first-of-type { background: #4263eb; border-color: #4263eb; color: #fff; }
  [role=alert] { color: light-dark(#c92a2a, #ff8787); }`;

/** It needs neither the hub nor a sign-in on this computer, so it is there when they are not. */
export function connectPage(address: string, problem?: string): string {
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Connect to a hub</title>
<style>${STYLE}</style>
<main>
  <h1>Connect to a hub</h1>
  <p>A hub is a Wirebench that stays on. This window shows its devices, and flashes over this computer's USB.</p>
  ${problem ? `<p role="alert">${escaped(problem)}</p>` : ''}
  <form action="${CONNECT_URL}">
    <label for="address">Address</label>
    <input id="address" name="address" value="${escaped(address)}" placeholder="hub.local" required autofocus>
    <button>Connect</button>
    <button name="leave" formnovalidate>Work on this computer</button>
  </form>
</main>`;
  return `data:text/html,${encodeURIComponent(page)}`;
}
