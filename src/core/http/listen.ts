import { AppError, codeOf, messageOf } from '@shared/api/errors';

export interface ListenOptions {
  host: string;
  port: number;
  /** Take the next free port if that one is in use. */
  portIsWish?: boolean;
}

/** A browser keeps its sign-in by port, so the same ones are tried each time before any free one. */
const portsFrom = (first: number) => [...Array.from({ length: 10 }, (_, step) => Math.min(first + step, 65535)), 0];

function listenFailure(error: unknown, { host, port }: ListenOptions): AppError {
  const message =
    codeOf(error) === 'EADDRINUSE'
      ? `Port ${port} is in use by another program. Stop that program, or choose another port with --port.`
      : `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another address with --host or --port.`;
  return new AppError(409, 'cannot_listen', message);
}

export async function listenOnFreePort(options: ListenOptions, listen: (port: number) => Promise<unknown>) {
  const ports = options.portIsWish ? portsFrom(options.port) : [options.port];
  for (const [at, port] of ports.entries()) {
    try {
      return void (await listen(port));
    } catch (error) {
      const isTaken = ['EADDRINUSE', 'EACCES'].includes(codeOf(error) ?? '');
      if (!isTaken || at === ports.length - 1) throw listenFailure(error, options);
    }
  }
}
