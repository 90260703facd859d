import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

const REQUIRED = {
  webhook: ['url'],
  ntfy: ['url'],
  email: ['host', 'from', 'to'],
  command: ['subsystem', 'action'],
  task: ['task'],
} as const;

/** A command and a task act. The others send a message. */
export const acts = ({ type }: { type: string }) => type === 'command' || type === 'task';

/** `https://host/base/topic` as the address that takes JSON, and the topic. */
export function ntfyAddressIn(url: string): { server: string; topic: string } | undefined {
  const [, server, topic, query = ''] =
    /^(https?:\/\/[^/?#]+\/(?:[^?#]*\/)?)([\w-]{1,64})\/?(\?[^#]*)?$/i.exec(url) ?? [];
  return topic ? { server: server + query, topic } : undefined;
}

const only = (...is: (keyof typeof REQUIRED)[]) => ({ shownWhen: { field: 'type', is } });
const text = z.string().trim().max(255);
const address = text.regex(/^[^\s@<>,;:"()\\]+@[a-z\d.-]+$/i, 'Must be one address, such as ops@example.com');

const fields = z.object({
  name: z.string().trim().min(1, 'Required').max(100).meta({ search: true }),
  type: z.enum(['webhook', 'ntfy', 'email', 'command', 'task']).meta({ search: true }),
  url: z
    .string()
    .trim()
    .max(2000)
    .refine((url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url), 'Must start with https:// or http://')
    .optional()
    .meta({
      ...only('webhook', 'ntfy'),
      label: 'URL',
      secret: true,
      size: 2,
      hint: 'For ntfy, with the topic: https://ntfy.sh/my-topic',
    }),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{0,2000}$/, 'Must be one word of ASCII')
    .optional()
    .meta({ ...only('webhook', 'ntfy'), secret: true, hint: 'If it needs one. Sent as a bearer token' }),
  host: text
    .regex(/^(?:[\w.-]+|[\da-f]*:[\da-f]*:[\da-f:]*)$/i, 'Must be a host name or an address, without a port')
    .optional()
    .meta({ ...only('email'), label: 'SMTP server', monospace: true }),
  port: z
    .int()
    .min(1)
    .refine((port) => port <= 65_535, 'Must be at most 65535')
    .optional()
    .meta({ ...only('email'), hint: 'By default 587, or 465 with tls and 25 with none' }),
  security: z
    .enum(['starttls', 'tls', 'none'])
    .optional()
    .meta({ ...only('email'), hint: 'By default starttls' }),
  username: text.optional().meta(only('email')),
  password: z
    .string()
    .max(1000)
    .optional()
    .meta({ ...only('email'), secret: true }),
  from: address.optional().meta(only('email')),
  to: z
    .preprocess((value) => (typeof value === 'string' ? value.split(',') : value), z.array(address).max(50))
    .optional()
    .meta(only('email')),
  certificate: z
    .string()
    .max(20_000)
    .regex(/^$|-----BEGIN CERTIFICATE-----/, 'Must be a certificate in PEM form')
    .optional()
    .meta({
      ...only('webhook', 'ntfy', 'email'),
      multiline: true,
      monospace: true,
      hint: 'In PEM form. Only for a server that no public authority vouches for',
    }),
  rollouts: z
    .boolean()
    .optional()
    .meta({ ...only('webhook', 'ntfy', 'email'), label: 'Also when a rollout halts' }),
  device: z
    .string()
    .max(64)
    .optional()
    .meta({
      ...only('command'),
      belongsTo: 'devices',
      generateOptions: { url: 'devices?all=1&orderBy=id' },
      hint: 'Empty for the device that the alert is about',
    }),
  subsystem: text.optional().meta({ ...only('command'), monospace: true }),
  action: text.optional().meta({ ...only('command'), monospace: true }),
  // Either may be an alarm's code or a password. They are not in `secretsOf`, or `true` would be hidden in every log.
  value: z
    .unknown()
    .optional()
    .meta({ ...only('command'), secret: true, hint: "Empty for the action's own" }),
  valueOnClear: z
    .unknown()
    .optional()
    .meta({ ...only('command'), secret: true, hint: 'Empty to send nothing when the alert clears' }),
  task: text
    .optional()
    .meta({ ...only('task'), generateOptions: { url: 'tasks?all=1&orderBy=id' }, hint: 'It gets params.alert' }),
  forSimulations: z
    .boolean()
    .optional()
    .meta({
      ...only('task'),
      label: 'Also for simulated devices',
      hint: 'A task can reach real boards, so it must then check alert.simulated',
    }),
});

export const notifierEntity = defineEntity({
  name: 'notifiers',
  singular: 'notifier',
  plural: 'notifiers',
  idField: 'name',
  // A long part of a URL with a digit in it is its key, and a secret by itself too.
  secretsOf: ({ url = '', token = '', password = '' }) =>
    [
      url,
      token,
      password,
      ...url
        .split(/[/?&=]/)
        .slice(3)
        .filter((part) => part.length >= 16 && /\d/.test(part)),
    ].filter(Boolean),
  schema: fields.superRefine((notifier, context) => {
    const { type, url, host = '', security, password } = notifier;
    const refuse = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    for (const field of REQUIRED[type]) if (!notifier[field]?.length) refuse(field, 'Required');
    if (type === 'ntfy' && url && !ntfyAddressIn(url))
      refuse('url', 'Must end in the topic, as https://ntfy.sh/my-topic does');
    if (type === 'email' && security === 'none' && password && !/^(?:localhost|127(?:\.\d+){3}|::1)$/.test(host))
      refuse('security', 'A password needs starttls or tls, unless the server is on this computer');
  }),
});

export type NotifierFields = z.output<typeof fields>;
export type Notifier = ItemOf<typeof notifierEntity>;
