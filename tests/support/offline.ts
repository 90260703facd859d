import { once } from 'node:events';
import { createServer } from 'node:http';
import { scratchFolder } from './scratch';

/**
 * The environment of a computer with no internet and no toolchain, wherever the test runs: downloads go to a proxy on
 * loopback that refuses them, and caches are empty. `asked` lists the hosts that were wanted.
 */
export async function offlineEnvironment() {
  const asked = [];
  const proxy = createServer((_request, response) => response.writeHead(502).end());
  proxy.on('connect', (request, socket) => {
    asked.push(request.url);
    socket.on('error', () => {}).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const home = scratchFolder();
  const proxies = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map((name) => [name, url]);
  const env = {
    ...Object.fromEntries(proxies),
    no_proxy: '',
    NO_PROXY: '',
    HOME: home,
    UV_HTTP_RETRIES: '0',
    XDG_CACHE_HOME: home,
  };
  return { env, asked, close: () => proxy.close() };
}
