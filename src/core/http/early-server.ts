import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { listenOnFreePort, type ListenOptions } from './listen';
import { originGuard } from './origin-guard';
import { pageFolderOf, readAsset, readPage } from './page-files';

export type EarlyServer = Awaited<ReturnType<typeof startEarlyServer>>;

/**
 * Takes the core's port and serves the page, so that the page can start while the core is still being loaded. Every
 * other request waits until the core's own server takes over. It must import little, or it would not be early.
 */
export async function startEarlyServer(options: ListenOptions, appFolder: string) {
  const checkOrigin = originGuard([options.host]);
  const pageFolder = pageFolderOf(appFolder);
  let takeOver!: (successor: Server) => void;
  const successor = new Promise<Server>((resolve) => (takeOver = resolve));

  async function servePage({ method, url = '', headers }: IncomingMessage, response: ServerResponse) {
    checkOrigin(headers);
    const asset = /^\/assets\/(.+)/.exec(url)?.[1];
    if (method !== 'GET' || (!asset && url !== '/admin')) throw new Error('Only the core can answer this');
    const file = await (asset ? readAsset(pageFolder, asset) : readPage(pageFolder));
    response.writeHead(200, { ...file.headers, 'x-content-type-options': 'nosniff' }).end(file.bytes);
  }
  const server = createServer((request, response) => {
    servePage(request, response).catch(async () => (await successor).emit('request', request, response));
  });
  await listenOnFreePort(options, (port) => once(server.listen(port, options.host), 'listening'));
  const { port } = server.address() as AddressInfo;

  return {
    port,
    url: `http://${options.host}:${port}`,
    handOver(to: Server): void {
      const { keepAliveTimeout, requestTimeout } = to;
      Object.assign(server, { keepAliveTimeout, requestTimeout }).removeAllListeners('request');
      for (const event of ['request', 'upgrade', 'clientError']) server.on(event, (...args) => to.emit(event, ...args));
      takeOver(to);
    },
    close: () => new Promise<unknown>((closed) => server.close(closed).closeAllConnections()),
  };
}
