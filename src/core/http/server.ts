import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Server as TlsServer } from 'node:tls';
import fastifyWebsocket from '@fastify/websocket';
import fastify, { type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import type { Redactor } from '@shared/secrets/redactor';
import { BUS_SOCKET_PATH } from '@shared/broker/bus-socket';
import { AppError, codeOf, messageOf, notFound, type ErrorBody } from '@shared/api/errors';
import type { Auth } from '../auth/auth';
import type { Hearing } from '../auth/hearing';
import type { Bus } from '../broker/bus';
import { diskFull, isDiskFull } from '../store/disk-space';
import { readIfPresent } from '../store/durable-files';
import { keepCertificateFresh, keyFingerprintOf } from '../tls/certificates';
import type { OwnAuthority } from '../tls/own-authority';
import { readAsset } from './assets';
import { serveBusSocket } from './bus-socket';
import { dispatch, tokenOf } from './dispatch';
import { httpsCertificateSource, type HttpsOptions } from './https';
import { originGuard } from './origin-guard';
import type { Router } from './router';

/** Scripts and connections are our own. Outside media is allowed for resources, which load only on a click. */
const PAGE_POLICY = [
  "default-src 'self'",
  // A user's page is fetched with the sign-in, which a script tag cannot send, and then run from a blob.
  "script-src 'self' blob: 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "connect-src 'self' blob: data:",
  "worker-src 'self' blob:",
  "img-src 'self' data: blob: https: http:",
  "media-src 'self' blob: https: http:",
  'frame-src blob: https: http:',
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

export interface HttpOptions {
  host: string;
  port: number;
  /** Take the next free port if that one is in use. */
  portIsWish?: boolean;
  allowedHosts?: string[];
  https?: HttpsOptions;
}

export interface HttpServer {
  url: string;
  port: number;
  fingerprint?: string;
  close(): Promise<void>;
}

interface Dependencies {
  router: Router;
  auth: Auth;
  bus: Bus;
  hearing: Hearing;
  log: Logger;
  redactor: Redactor;
  authority: OwnAuthority;
  /** The built user interface. */
  pageFolder: string;
}

function noSchemas(): never {
  throw new Error('Give the route a zod schema, not a Fastify one');
}

/** `details` stay as they are: a conflict's hold the stored record, which a form merges with its own. */
function redactedBody(error: AppError, redactor: Redactor): ErrorBody {
  const { fieldErrors, ...body } = error.toBody();
  const redact = (text: string) => (error.status >= 500 ? redactor.text(text) : redactor.values(text));
  const fields = Object.entries(fieldErrors ?? {}).map(([path, messages]) => [path, messages.map(redact)]);
  return { ...body, error: redact(body.error), fieldErrors: fieldErrors && Object.fromEntries(fields) };
}

export async function startHttpServer(
  options: HttpOptions,
  { router, auth, bus, hearing, log, redactor, authority, pageFolder }: Dependencies,
): Promise<HttpServer> {
  const sendError = (error: unknown, reply: FastifyReply) => {
    const status = (error as { statusCode?: number }).statusCode ?? 500;
    const known =
      error instanceof AppError
        ? error
        : isDiskFull(error)
          ? diskFull()
          : new AppError(status, status < 500 ? 'bad_request' : 'internal', redactor.text(messageOf(error)));
    if (known.status >= 500) log.error({ err: error }, 'A request failed');
    // A refusal may repeat what the caller sent, so a mask in it would confirm a guess. Admins may read secrets anyway.
    const mayHoldSecret = known.status >= 500 || auth.userOf(tokenOf(reply.request))?.admin;
    const body = mayHoldSecret ? redactedBody(known, redactor) : known.toBody();
    reply.removeHeader('content-disposition').code(known.status).type('application/json').send(body);
  };
  const names = [options.host, ...(options.allowedHosts ?? [])];
  const certificate = options.https && httpsCertificateSource(options.https, names, authority);
  const https = await certificate?.();
  const app = fastify({
    https: https ?? null,
    forceCloseConnections: true,
    exposeHeadRoutes: false,
    // Routes are validated by zod, and Fastify's own compilers are slow to load.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    routerOptions: { caseSensitive: false },
    frameworkErrors: (error, _request, reply) => sendError(error, reply as FastifyReply),
  });
  app.setErrorHandler((error, _request, reply) => sendError(error, reply));
  // Bodies are read by `dispatch`, after the caller is known.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));

  await app.register(fastifyWebsocket, { options: { maxPayload: 64 * 1024 } });
  const checkOrigin = originGuard(names);
  app.addHook('onRequest', async (request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
    checkOrigin(request.headers);
  });

  app.get(BUS_SOCKET_PATH, { websocket: true }, (socket) => serveBusSocket(socket, auth, bus, hearing));
  app.get<{ Params: { name: string } }>('/adminapi/v1/sockets/:name', { websocket: true }, (socket, { params }) => {
    const serve = router.sockets.get(params.name);
    if (serve) serve(socket);
    else socket.close();
  });
  for (const url of ['/adminapi/*', '/api/*']) app.all(url, (request, reply) => dispatch(router, auth, request, reply));

  app.get<{ Params: { name: string } }>('/assets/:name', async ({ params }, reply) => {
    const { bytes, headers } = await readAsset(pageFolder, params.name);
    return reply.headers(headers).send(bytes);
  });
  app.get('/*', async (_request, reply) => {
    const page = await readIfPresent(join(pageFolder, 'index.html'));
    if (!page) throw notFound('The user interface is not built. Run "npm run build".');
    return reply
      .headers({ 'content-security-policy': PAGE_POLICY, 'cache-control': 'no-cache' })
      .type('text/html')
      .send(page);
  });

  const { host } = options;
  const ports = options.portIsWish ? portsFrom(options.port) : [options.port];
  try {
    for (const [at, port] of ports.entries()) {
      const isTaken = (error: unknown) =>
        at < ports.length - 1 && ['EADDRINUSE', 'EACCES'].includes(codeOf(error) ?? '');
      if (await app.listen({ host, port }).catch((error: unknown) => (isTaken(error) ? '' : Promise.reject(error))))
        break;
    }
  } catch (error) {
    await app.close();
    throw listenFailure(error, options);
  }
  if (certificate && app.server instanceof TlsServer) keepCertificateFresh(app.server, certificate, log);
  const { port } = app.server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return {
    fingerprint: https && keyFingerprintOf(https.cert),
    url: `${https ? 'https' : 'http'}://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`,
    port,
    async close() {
      for (const socket of app.websocketServer.clients) socket.terminate();
      await app.close();
    },
  };
}

/** A browser keeps its sign-in by port, so the same ones are tried each time before any free one. */
const portsFrom = (first: number) => [...Array.from({ length: 10 }, (_, step) => Math.min(first + step, 65535)), 0];

function listenFailure(error: unknown, { host, port }: HttpOptions): AppError {
  const message =
    codeOf(error) === 'EADDRINUSE'
      ? `Port ${port} is in use by another program. Stop that program, or choose another port with --port.`
      : `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another address with --host or --port.`;
  return new AppError(409, 'cannot_listen', message);
}
