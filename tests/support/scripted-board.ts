import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { SYSTEM } from '@core/store/record-source';
import { get, post } from './kits';
import { deviceClient } from './mqtt';
import { receiveUpdate } from './ota-device';

/** Enough for a healthy board on a busy computer, and short to wait out for a silent one. */
export const ANSWER_SECONDS = 3;

/**
 * A device with a definition of its own and a build in the library, and a script for its board. Sent an image, the
 * board restarts and reports that build. With the `fate` `mute` new firmware never connects, and with `dead` it takes no update either.
 */
export async function scriptedBoard(core, name, fields = {}) {
  const { devices, firmware, flashing } = core.features;
  const board = { received: [], fate: undefined, client: undefined, isDead: false };
  async function boot({ version, buildId }) {
    const client = (board.client = await deviceClient(core, name));
    await client.publishAsync(`esphome/discover/${name}`, JSON.stringify({ ip: '127.0.0.1', name }));
    const reports = Object.entries({ status: 'online', build: buildId, version });
    await Promise.all(
      reports.map(([at, text]) => client.publishAsync(`${name}/${at}`, text, { retain: true, qos: 1 })),
    );
  }
  const server = createServer(async (socket) => {
    socket.on('error', () => {});
    if (board.isDead) return void socket.destroy();
    // The test double's images are all alike, so the job says which this is.
    const { data } = flashing.updates.underWay().find(({ job }) => job.device === name).job;
    await receiveUpdate(socket, devices.devices.get(name).otaPassword);
    board.received.push(data.version);
    await board.client.endAsync(true);
    board.isDead = board.fate === 'dead';
    if (data.isGoingBack || !board.fate) await boot(data);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  const yaml = `ota:\n  - platform: esphome\n    port: ${server.address().port}\n`;
  await post(core, 'devicedefinitions', { ...(await get(core, 'devicedefinitions/demo')), name, yaml, checks: null });
  await post(core, 'devices', { name, deviceDefinition: name, otaEnabled: true, ...fields });
  const { data } = await (await firmware.builds.request(name, SYSTEM)).ended;
  const { configurationVersion: version, buildId } = firmware.library.records.require(data.firmware);
  await boot({ version, buildId });
  await expect.poll(() => devices.stateOf(name).version).toBe(version);
  await post(core, `devicedefinitions/${name}`, { yaml: `${yaml}logger: {level: WARN}\n` });
  return Object.assign(board, { version });
}
