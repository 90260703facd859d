import { z } from 'zod';
import { visibleText } from '../text/visible-text';
import { isPlainObject } from '../values';
import { valueOfText } from './payload';
import { DISCOVER_TOPIC } from './board-topics';
import { addressOf, endpointUnder } from './mqtt-topics';
import { NATIVE_PORT } from './native-address';

const MAX_TEXT = 120;
const ipSchema = z.union([z.ipv4(), z.ipv6()]);

/** A board's own word, made fit to show. */
export const shownText = (value: unknown) =>
  (typeof value === 'string' && visibleText(value.slice(0, MAX_TEXT))) || undefined;

/** As `a4:cf:12:00:00:01`, from the twelve digits that ESPHome sends. */
export const macIn = (value: unknown) =>
  typeof value === 'string' && /^[\da-f]{12}$/i.test(value) ? value.toLowerCase().match(/../g)!.join(':') : undefined;

/** What a board says of itself at `esphome/discover/{hostname}`. Nothing if it is no JSON object. */
export function discoveryIn(text: string) {
  const said = valueOfText(text);
  if (!isPlainObject(said)) return undefined;
  return {
    address: ipSchema.safeParse(said.ip).data,
    friendlyName: shownText(said.friendly_name),
    mac: macIn(said.mac),
    version: shownText(said.version),
    hasApi: 'port' in said,
    port: z.int().min(1).max(65535).catch(NATIVE_PORT).parse(said.port),
    needsKey: 'api_encryption' in said,
  };
}

/** The board that announces itself, or one of its entities, on this topic. By default any first level is a discovery prefix. */
export function announcerOf(
  topic: string,
  discoveryPrefixes: Iterable<string> = [addressOf(topic).device],
): string | undefined {
  const direct = endpointUnder(DISCOVER_TOPIC, topic);
  if (direct !== undefined) return direct.includes('/') ? undefined : direct;
  for (const prefix of discoveryPrefixes) {
    const [, hostname] = /^[^/]+\/([^/]+)\/[^/]+\/config$/.exec(endpointUnder(prefix, topic) ?? '') ?? [];
    if (hostname) return hostname;
  }
  return undefined;
}
