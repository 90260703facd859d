import { isLoopback } from '@core/broker/lan-addresses';
import { DEFAULT_HTTP_PORT } from '@shared/hosts/ports';

/** The origin that a typed address means. Without a scheme it is HTTPS, on Wirebench's usual port unless one is named. */
export function hubOriginOf(typed: string): string {
  const text = typed.trim();
  const hasScheme = text.includes('://');
  const written = hasScheme ? text : `https://${text}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !['https:', 'http:'].includes(url.protocol) || url.username)
    throw new Error('That is no address of a hub. Type one such as hub.local or https://192.168.1.20:8470.');
  if (url.protocol === 'http:' && !isLoopback(url.hostname))
    throw new Error('A hub needs HTTPS, for your password and for flashing. Start it with --https.');
  if (!hasScheme && !/:\d+(\/|$)/.test(text)) url.port = String(DEFAULT_HTTP_PORT);
  return url.origin;
}
