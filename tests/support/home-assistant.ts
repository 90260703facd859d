import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { freePort } from './mosquitto';
import { mqttClient } from './mqtt';
import { peer } from './peers';
import { scratchFolder } from './scratch';

/** Starts Mosquitto as the docs say, for the length of the test, and gives a way to connect as Home Assistant does. */
export function startMosquittoIn(folder, { port, username, password }) {
  // Started by root, it would become a user who cannot read the folder.
  appendFileSync(join(folder, 'mosquitto.conf'), `user ${userInfo().username}\n`);
  const child = spawn(peer('mosquitto'), ['-c', 'mosquitto.conf'], { cwd: folder, stdio: 'ignore' });
  onTestFinished(() => child.kill() && once(child, 'exit'));
  const options = { url: `mqtt://127.0.0.1:${port}`, protocolVersion: 5, username, password };
  return (more) => vi.waitFor(() => mqttClient(undefined, { ...options, ...more }), 20_000);
}

/** The same from the files that the button makes. */
export async function bridgedMosquitto(core, body) {
  const [folder, listenPort] = [scratchFolder(), await freePort()];
  const onLoopback = { host: '127.0.0.1', listenOn: '127.0.0.1', listenPort };
  const { data, text } = await core.api.post('broker/home-assistant', { ...onLoopback, ...body });
  if (!data) throw new Error(text);
  for (const [name, content] of Object.entries(data.files)) writeFileSync(join(folder, name), content, { mode: 0o600 });
  return startMosquittoIn(folder, data);
}
