import type { AddressInfo } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import fastifyWebsocket from '@fastify/websocket';
import fastify, { type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import type { Redactor } from '@shared/secrets/redactor';
import { BUS_SOCKET_PATH } from '@shared/broker/bus-socket';
import { AppError, messageOf, type ErrorBody } from '@shared/api/errors';
import type { Auth } from '../auth/auth';
import type { Hearing } from '../auth/hearing';
import type { Bus } from '../broker/bus';
import { diskFull, isDiskFull } from '../store/disk-space';
import { keepCertificateFresh, keyFingerprintOf } from '../tls/certificates';
import type { OwnAuthority } from '../tls/own-authority';
import { serveBusSocket } from './bus-socket';
import { dispatch, tokenOf } from './dispatch';
import type { EarlyServer } from './early-server';
import { httpsCertificateSource, type HttpsOptions } from './https';
import { listenOnFreePort, type ListenOptions } from './listen';
import { originGuard } from './origin-guard';
import { readAsset, readPage } from './page-files';
import type { Router } from './router';

export interface HttpOptions extends ListenOptions {
  allowedHosts?: string[];
  https?: HttpsOptions;
  /** Has the port already, and hands it over. */
  early?: EarlyServer;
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
    const { bytes, headers } = await readPage(pageFolder);
    return reply.headers(headers).send(bytes);
  });

  const { host, early } = options;
  try {
    if (early) await app.ready().then(() => early.handOver(app.server));
    else await listenOnFreePort(options, (port) => app.listen({ host, port }));
  } catch (error) {
    await app.close();
    throw error;
  }
  if (certificate && app.server instanceof TlsServer) keepCertificateFresh(app.server, certificate, log);
  const { port } = early ?? (app.server.address() as AddressInfo);
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return {
    fingerprint: https && keyFingerprintOf(https.cert),
    url: `${https ? 'https' : 'http'}://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`,
    port,
    async close() {
      for (const socket of app.websocketServer.clients) socket.terminate();
      await early?.close();
      await app.close();
    },
  };
}
