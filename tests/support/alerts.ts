import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A webhook on loopback that ends with the test. It answers with `status`, or never while that is undefined. */
export async function webhook(status = 200) {
  const hook = { status, calls: [], titles: () => hook.calls.map(({ body }) => body.title) };
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (body) hook.calls.push({ path: request.url, headers: request.headers, body });
    if (hook.status) response.writeHead(hook.status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(hook, { url: `http://127.0.0.1:${server.address().port}/hook-8f3a1c` });
}

export const alertsOf = async ({ api }, kind) =>
  (await api.get('fleet')).data.alerts.filter((alert) => alert.kind === kind);

export const deliveriesOf = async ({ api }, notifier) =>
  (await api.get('fleet/deliveries')).data.filter((delivery) => delivery.notifier === notifier);
