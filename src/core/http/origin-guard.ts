import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { AppError } from '@shared/api/errors';

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url) : undefined);

/**
 * Keeps web pages out. A foreign page either sends its own Origin, or points a name of its own at this
 * address, which shows in Host. An IP address cannot be repointed, so any is accepted.
 */
export function originGuard(allowedHosts: string[]): (headers: IncomingHttpHeaders) => void {
  const names = new Set(
    ['localhost', hostname(), `${hostname()}.local`, ...allowedHosts].map((name) => name.toLowerCase()),
  );
  return ({ host = '', origin }) => {
    const target = hostOf(`http://${host}`);
    if (!target || !(names.has(target.hostname) || isIP(target.hostname.replace(/^\[|\]$/g, '')))) {
      throw new AppError(
        403,
        'bad_host',
        `This server does not answer to "${host}". Start it with --allow-host to add that name.`,
      );
    }
    if (origin !== undefined && hostOf(origin)?.host !== target.host) {
      throw new AppError(403, 'bad_origin', `Pages of ${origin} may not call this server.`);
    }
  };
}
