import { z } from 'zod';

// With a `max`, the form would show a slider.
const portFrom = (lowest: number) =>
  z
    .number()
    .int()
    .min(lowest)
    .refine((port) => port <= 65535, 'At most 65535');
const PROTOCOLS = ['mqtt:', 'mqtts:', 'ws:', 'wss:'];

export const BROKER_URL_HINT = 'Must be an address such as mqtt://192.168.1.20:1883 (or mqtts, ws, wss)';

export const isBrokerUrl = (text: string) =>
  URL.canParse(text) && PROTOCOLS.includes(new URL(text).protocol) && new URL(text).hostname !== '';

const text = z.string().trim().default('');

export const brokerSettingsSchema = z.object({
  port: portFrom(1).default(1883).meta({ label: 'Port', hint: 'Boards must be flashed again after a change' }),
  listenOn: z
    .string()
    .trim()
    .min(1)
    .default('0.0.0.0')
    .meta({ label: 'Listen on', hint: '0.0.0.0 is every network; 127.0.0.1 keeps boards out', monospace: true }),
  boardAddress: z
    .string()
    .trim()
    .regex(/^[\w.:-]*$/, 'Must be a host name or an IP address')
    .default('')
    .meta({ label: 'Address for boards', hint: 'Compiled into firmware. Empty: found automatically', monospace: true }),
  allowAnonymous: z
    .boolean()
    .default(false)
    .meta({ label: 'Allow anonymous clients', hint: 'Anyone on the network can then read and command every device' }),
  tlsOwn: z.boolean().default(false).meta({
    label: "Turn TLS on, with Wirebench's own certificate",
    hint: 'It is made and renewed here. Files below take its place',
    group: 'TLS',
    size: 2,
  }),
  tlsCertificate: text.meta({ label: 'Certificate file', hint: 'PEM. With a key, turns TLS on', group: 'TLS' }),
  tlsKey: text.meta({ label: 'Private key file', hint: 'PEM', group: 'TLS' }),
  tlsAuthority: text.meta({ label: "The files' CA certificate file", hint: 'Compiled into firmware', group: 'TLS' }),
  tlsPort: portFrom(0).default(8883).meta({ label: 'TLS port', group: 'TLS' }),
  tlsOnly: z.boolean().default(false).meta({ label: 'Close the plain port to the network', group: 'TLS' }),
  url: z
    .string()
    .trim()
    .refine((url) => url === '' || isBrokerUrl(url), { error: BROKER_URL_HINT, abort: true })
    .refine((url) => url === '' || new URL(url).password === '', 'Put the password in its own field')
    .default('')
    .meta({ label: 'Address', hint: 'Empty: the built-in broker', group: 'External broker', monospace: true }),
  username: text.meta({ label: 'User name', group: 'External broker' }),
  password: z.string().default('').meta({ label: 'Password', secret: true, group: 'External broker' }),
  caCertificate: text.meta({
    label: 'CA certificate file',
    hint: 'For a private authority, and for firmware',
    group: 'External broker',
  }),
});

export type BrokerSettings = z.output<typeof brokerSettingsSchema>;
