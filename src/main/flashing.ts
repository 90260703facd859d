import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { WebContents } from 'electron';
import { z } from 'zod';
import { requireAccess } from '@core/auth/auth';
import type { Core } from '@core/core';
import { listNativePorts, nativePort } from '@core/serial/native-port';
import { isNetworkPort, networkPort } from '@core/serial/network-port';
import { nodeCodecs } from '@core/serial/node-codecs';
import { permits } from '@shared/accounts/permissions';
import { STATION_CHANNEL } from '@shared/hosts/desktop';
import { BenchApi } from '@shared/flasher/bench-api';
import type { Port } from '@shared/flasher/port';
import { Station } from '@shared/flasher/station';
import { stationRequestSchema } from '@shared/flasher/station-contract';
import type { HandleIpc } from './ipc';

const payloadSchema = z.object({ token: z.string(), request: stationRequestSchema });

function extraPort(path: string): Port[] {
  if (isNetworkPort(path)) return [networkPort(path)];
  return isAbsolute(path) && !existsSync(path) ? [] : [nativePort({ path, label: 'Serial port' })];
}

/** Gives the page this computer's serial ports, for as long as someone who may flash is signed in to it. */
export function serveStation(handle: HandleIpc, core: () => Core): Station {
  let page: WebContents | undefined;
  let signIn: string | undefined;
  const station: Station = new Station({
    codecs: nodeCodecs,
    portSources: [
      async () => (await listNativePorts()).map(nativePort),
      async () => core().features.flashing.extraPorts().flatMap(extraPort),
      async () => core().features.simulatedBoards.ports(),
    ],
    untilJobEnds: (id) => core().features.jobs.untilEnded(id),
    emit(event) {
      // A board's log can hold its passwords. A flash that has begun goes on, since half of one helps nobody.
      if (
        (event.type === 'output' || event.type === 'improv') &&
        !permits('flashBoards', core().services.auth.userOf(signIn))
      )
        void station.releasePorts();
      else if (page && !page.isDestroyed()) page.send(STATION_CHANNEL, event);
    },
  });

  handle(STATION_CHANNEL, payloadSchema, ({ token, request }, sender) => {
    const { services, url } = core();
    requireAccess('flashBoards', services.auth.userOf(token));
    // A reloaded page has forgotten its monitors, which would hold their ports for good. Flashes go on.
    if (page !== sender) sender.on('did-navigate', () => void station.releasePorts());
    [page, signIn] = [sender, token];
    return station.handle(request, new BenchApi(url, token));
  });
  return station;
}
