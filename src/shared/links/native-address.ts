import { z } from 'zod';

export const NATIVE_PORT = 6053;

export interface NativeAddress {
  host: string;
  port: number;
}

const HOST_NAME = /^[\w-]{1,63}(\.[\w-]{1,63})*\.?$/;

/** Reads `host` or `host:port`. An IPv6 address needs brackets before a port. */
export function nativeAddressIn(text: string): NativeAddress | undefined {
  const isIpv6 = (host: string) => z.ipv6().safeParse(host).success;
  if (isIpv6(text)) return { host: text, port: NATIVE_PORT };
  const [, bracketed, name, digits] = /^(?:\[(.+)\]|([^:]+))(?::(\d{1,5}))?$/.exec(text) ?? [];
  const port = Number(digits ?? NATIVE_PORT);
  const isHost = bracketed ? isIpv6(bracketed) : name !== undefined && name.length <= 253 && HOST_NAME.test(name);
  return isHost && port >= 1 && port <= 65_535 ? { host: (bracketed ?? name)!, port } : undefined;
}

export const nativeAddressText = ({ host, port }: NativeAddress) =>
  port === NATIVE_PORT ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;

export const apiAddressSchema = z
  .string()
  .trim()
  .refine(nativeAddressIn, 'Must be a host or host:port, such as 192.168.1.50 or pool-pump.local');

const NO_KEY = 'Must be the key under api: encryption: in its file, which is 44 characters';

export const apiKeyOrNoneSchema = z
  .string()
  .trim()
  .regex(/^([A-Za-z0-9+/]{43}=)?$/, NO_KEY);
export const apiKeySchema = apiKeyOrNoneSchema.min(1, NO_KEY);
