import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Logger } from 'pino';
import { codeOf, messageOf } from '@shared/api/errors';
import { keepCertificateFresh, type CertificateSource } from '../tls/certificates';
import type { BrokerSettings } from './broker-settings';

/** A fleet that wakes together connects together. */
const BACKLOG = 4096;

const EVERY_ADDRESS = ['0.0.0.0', '::'];

/**
 * Windows and macOS let us listen on every address while another program holds the port on loopback, as a Mosquitto
 * does by default. It would then get the connections of this computer's own clients.
 */
async function requireFreeOnLoopback(port: number): Promise<void> {
  const probe = createServer((socket) => socket.destroy());
  await once(probe.listen(port, '127.0.0.1'), 'listening');
  await once(probe.close(), 'close');
}

function explain(error: unknown, host: string, port: number): string {
  switch (codeOf(error)) {
    case 'EADDRINUSE':
      return `MQTT port ${port} is in use by another program, perhaps a Mosquitto. Choose another port, or use that broker.`;
    case 'EACCES':
      return `This account may not listen on MQTT port ${port}. Choose another, above 1023. On Windows, Hyper-V reserves some ranges.`;
    case 'EADDRNOTAVAIL':
      return `The broker cannot listen on ${host}, which is not an address of this computer.`;
    default:
      return `The broker cannot listen on ${host}:${port}: ${messageOf(error)}`;
  }
}

/** The embedded broker's plain and TLS ports. One that cannot be opened becomes a `problem`, not a failure. */
export class Listeners {
  port?: number;
  tlsPort?: number;
  problem?: string;
  portInUse = false;
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly log: Logger,
    private readonly accept: (socket: Socket, tls: boolean) => void,
  ) {}

  async open({ listenOn, port, tlsPort, tlsOnly }: BrokerSettings, certificate?: CertificateSource): Promise<void> {
    // Virtual devices still need the plain port, on loopback.
    const plainHost = certificate && tlsOnly ? '127.0.0.1' : listenOn;
    this.port = await this.listen(
      createServer((socket) => this.accept(socket, false)),
      plainHost,
      port,
    );
    if (!certificate) return;
    try {
      const server = createTlsServer(await certificate(), (socket) => this.accept(socket, true));
      this.tlsPort = await this.listen(server, listenOn, tlsPort);
      if (this.tlsPort) keepCertificateFresh(server, certificate, this.log);
    } catch (error) {
      this.problem ??= `TLS is off: ${messageOf(error)}`;
    }
  }

  async close(): Promise<void> {
    const closed = this.servers.map((server) => new Promise((resolve) => server.close(resolve)));
    for (const socket of this.sockets) socket.destroy();
    await Promise.all(closed);
  }

  private async listen(server: Server, host: string, port: number): Promise<number | undefined> {
    server.on('connection', (socket) => {
      this.sockets.add(socket);
      socket.once('close', () => this.sockets.delete(socket));
    });
    try {
      if (port !== 0 && EVERY_ADDRESS.includes(host)) await requireFreeOnLoopback(port);
      await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
    } catch (error) {
      this.problem ??= explain(error, host, port);
      this.portInUse ||= codeOf(error) === 'EADDRINUSE';
      return undefined;
    }
    // Such as running out of file handles: the connection is lost, the server goes on.
    server.on('error', () => {});
    this.servers.push(server);
    return (server.address() as AddressInfo).port;
  }
}
