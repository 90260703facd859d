import { expect, onTestFinished } from 'vitest';
import { watchPage } from './browser';
import { launchDesktop } from './electron';
import { freePort } from './mosquitto';
import { scratchFolder } from './scratch';
import { addAdmin, serve } from './serve';

/** The desktop app's second window. */
export async function hubPageOf({ app }) {
  await expect.poll(() => app.windows().length, { timeout: 30_000 }).toBe(2);
  const page = app.windows()[1];
  page.on('dialog', () => {});
  return Object.assign(page, {
    problems: watchPage(page),
    pressButton: (name) => page.getByRole('button', { name, exact: true }).click({ noWaitAfter: true }),
    shows: (text) => page.getByText(text).first().waitFor(),
  });
}

/** A hub on loopback with its own certificate, and the desktop app at the form that asks for its address. */
export async function hubAndDesktop() {
  const [data, laptop, port] = [scratchFolder(), scratchFolder(), await freePort()];
  await addAdmin(data);
  const hub = {
    data,
    address: `127.0.0.1:${port}`,
    start: async () => Object.assign(hub, await serve(data, { args: ['--https', '--port', String(port)] })),
  };
  onTestFinished(() => hub.stop?.());
  const [desktop] = await Promise.all([launchDesktop(laptop), hub.start()]);
  await (await desktop.page()).getByLabel('Email').waitFor();
  await desktop.chooseMenu('Connect to a Hub…');
  return { hub, laptop, desktop, page: await hubPageOf(desktop) };
}
