import { z } from 'zod';
import { AppError } from '../api/errors';
import { settingName, settingValue } from '../definitions/settings';
import { apiAddressSchema, apiKeySchema } from '../links/native-address';
import { redactor } from '../secrets/redactor';
import { defineEntity, type Item } from './entity';

/** First topic levels that belong to Wirebench or ESPHome. */
const RESERVED_DEVICE_NAMES = ['notifications', 'firmware', 'esphome', 'homeassistant'];

export const deviceNameSchema = z
  .string()
  .regex(/^[a-z0-9]+$/, 'Only lower case chars or numbers')
  .max(31, 'At most 31 characters')
  .refine((name) => !RESERVED_DEVICE_NAMES.includes(name), 'This name is reserved');

const count = z.string().regex(/^\d+$/, 'Must be a whole number');
const duration = z.string().regex(/^\d+(\.\d+)?\s*(ms|s|sec|min|h|d)$/, 'Must be a time such as 0.2s, 15min or 2h');
const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d:[0-5]\d$/, 'Must be in HH:MM:SS format');

const pressingCurrentSchema = z.object({
  current_hold_down: z.number().nonnegative().default(4),
  current_hold_count_down: z.number().int().nonnegative().default(1000),
  current_fail: z.number().nonnegative().default(45),
});

const modeSchema = z.object({
  max_pressings_per_day: z.number().int().min(-1).default(-1).meta({ hint: '-1 is no limit' }),
  keep_alives_per_day: z.number().int().min(1).default(16),
  minimum_battery_level: z.number().min(0).max(100).default(80).meta({ hint: 'Percent' }),
  pressing_currents: z.array(pressingCurrentSchema).max(100).default([]),
});

const substitutionsSchema = z
  .object({
    num_openings_to_press: count.default('200'),
    apn: z.string().default('em').meta({ label: 'APN' }),
    top_door_max_time: duration.default('50min'),
    front_door_max_time: duration.default('15min'),
    waste_door_max_time: duration.default('15min'),
    waste_door_minimum_opening_time: duration.default('0.2s'),
    encoder_max_value: count.default('380'),
    volumetric_press_threshold: count.default('350'),
    night_mode_start: timeOfDay.default('22:00:00'),
    night_mode_end: timeOfDay.default('08:00:00'),
    modes: z
      .record(z.string().regex(/^[A-Za-z]\w{0,39}$/, 'A letter, then letters, digits or _'), modeSchema)
      .optional()
      .meta({ keyName: 'mode', size: 2, hint: 'The first applies until a keep-alive names another' }),
  })
  .catchall(z.unknown())
  .superRefine(({ modes: _modes, ...values }, context) => {
    for (const [key, value] of Object.entries(values)) {
      const refuse = (message: string) => context.addIssue({ code: 'custom', path: [key], message });
      if (!/^[A-Za-z]\w*$/.test(key)) refuse('A name is a letter, then letters, digits or _');
      else if (typeof value !== 'string') refuse('Must be text');
    }
  });

export const DEFAULT_SUBSTITUTIONS = substitutionsSchema.parse({}) as Record<string, string>;

const wireguardKey = z
  .string()
  .regex(/^[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/, 'Must be a WireGuard key: 44 characters');

/** What the user says about the tunnel. The device's keys are generated. */
export const wireguardPeerSchema = z.object({
  address: z.ipv4('Must be an IPv4 address such as 10.8.0.2').meta({ label: "Device's address in the tunnel" }),
  peerEndpoint: z
    .string()
    .regex(/^[\w.-]+$/, 'Must be a host name or an IPv4 address, without a port')
    .meta({ label: "Server's host" }),
  peerPort: z
    .number()
    .int()
    .min(1)
    .refine((port) => port <= 65535, 'At most 65535')
    .default(51820)
    .meta({ label: "Server's port" }),
  peerPublicKey: wireguardKey.meta({ label: "Server's public key", monospace: true }),
});

const batterySchema = z
  .object({ emptyVolts: z.number().nonnegative().optional(), fullVolts: z.number().positive().optional() })
  .refine(({ emptyVolts, fullVolts }) => (emptyVolts === undefined) === (fullVolts === undefined), 'Give both voltages')
  .refine(({ emptyVolts = 0, fullVolts = Infinity }) => fullVolts > emptyVolts, 'Full must be above empty');

const definitionMeta = {
  search: true,
  refersTo: 'devicedefinitions',
  generateOptions: { url: '/adminapi/v1/devicedefinitions?all=1' },
};
const definitionName = z.string().min(1, 'Required').meta(definitionMeta);

const siteName = z
  .string()
  .optional()
  .meta({ search: true, refersTo: 'sites', generateOptions: { url: '/adminapi/v1/sites?all=1' } });

/** Text that is pasted can hold no-break spaces and split accents, which a typed filter would not find. */
const filterText = z
  .string()
  .normalize()
  .overwrite((text) => text.replace(/\s+/g, ' ').trim());

const tag = filterText
  .min(1, 'Required')
  .max(64)
  .regex(/^[^,]*$/, 'A tag has no comma, which parts the tags of a search');

/** A filter ignores letter case, so of two tags that differ only in that, the first stays. */
const withoutRepeats = (list: string[]) =>
  list.filter((each, at) => at === list.findIndex((other) => other.toLowerCase() === each.toLowerCase()));

const tags = z.array(tag).max(50, { abort: true }).overwrite(withoutRepeats).optional().meta({ search: true, size: 1 });

const ipv4 = z
  .ipv4({ error: ({ input }) => (input ? 'Must be an IPv4 address such as 192.168.1.50' : 'Required') })
  .meta({ monospace: true });

const bitsOf = (address: string) =>
  address.replace(/(\d+)\.?/g, (_, byte: string) => Number(byte).toString(2).padStart(8, '0'));

/** A board with a wrong address is out of reach of the update that would mend it. */
export const staticAddressSchema = z
  .object({
    address: ipv4,
    gateway: ipv4,
    subnet: ipv4.default('255.255.255.0').meta({ label: 'Subnet mask' }),
    dns: ipv4.optional().meta({ label: 'DNS server', hint: 'Empty for the gateway' }),
  })
  .superRefine(({ address, gateway, subnet }, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    if (context.issues.length > 0) return;
    const length = /^(1+)0+$/.exec(bitsOf(subnet))?.[1]?.length;
    if (!length) refuse('subnet', 'Must be a mask such as 255.255.255.0');
    else if (gateway === address) refuse('address', "This is the gateway's address");
    else if (gateway !== '0.0.0.0' && !bitsOf(gateway).startsWith(bitsOf(address).slice(0, length)))
      refuse('gateway', `Must be in the network of ${address}, or 0.0.0.0 for none`);
  });

export type StaticAddress = z.output<typeof staticAddressSchema>;

/** As ESPHome allows it, with room for a MAC suffix. */
export const hostnameSchema = z.string().regex(/^[\w-]{1,63}$/, 'Letters, digits, - and _, 63 at most');
export const isHostname = (text: unknown) => hostnameSchema.safeParse(text).success;

/** Our name for a board that has its own: `pool-pump` is `poolpump`, or `poolpump2` if that is taken. */
export function deviceNameFor(hostname: string, isTaken: (name: string) => boolean): string {
  const stem = hostname.toLowerCase().replace(/[^a-z0-9]/g, '') || 'device';
  let name = stem.slice(0, 31);
  for (let count = 2; isTaken(name) || RESERVED_DEVICE_NAMES.includes(name); count++)
    name = stem.slice(0, 31 - String(count).length) + count;
  return name;
}

const generatedPassword = z.string().optional().meta({ secret: true, readOnly: true, hidden: true });

/** It is known by its address alone, and has no definition yet. Giving it one makes it a device like any other. */
export const isAdopted = ({ deviceDefinition }: { deviceDefinition: string }) => deviceDefinition === '';

export const noFileYet = (name: string) =>
  `${name} was adopted and has no file yet. Link the folder that holds its YAML, or import that file and choose it under Edit.`;

/** The name of its definition, for all that needs its YAML. */
export function definitionOf(device: { name: string; deviceDefinition: string }): string {
  if (isAdopted(device)) throw new AppError(409, 'no_file', noFileYet(device.name));
  return device.deviceDefinition;
}

export const deviceEntity = defineEntity({
  name: 'devices',
  singular: 'device',
  plural: 'devices',
  idField: 'name',
  access: { read: 'viewDevices', write: 'editDevices' },
  schema: z
    .object({
      name: deviceNameSchema.meta({
        static: false,
        search: true,
        monospace: true,
        hint: 'Also its MQTT user and topic prefix, so a renamed board needs new firmware',
      }),
      hostname: hostnameSchema
        .optional()
        .meta({ search: true, monospace: true, hint: 'Its own name on the network, where it came with one' }),
      machineName: z.string().max(200).optional().meta({ search: true, hint: 'The machine code in exports' }),
      /** Empty for one that `isAdopted`. */
      deviceDefinition: z.string().meta(definitionMeta),
      otaEnabled: z.boolean().default(false).meta({ label: 'Updates over the air' }),
      site: siteName,
      location: filterText.max(200).optional().meta({ search: true, hint: 'Where at the site it is' }),
      tags,
      staticAddress: staticAddressSchema.optional().meta({ hint: "Empty: the site's router gives it one" }),
      substitutions: substitutionsSchema.prefault({}).meta({ adminOnly: true }),
      settings: z.record(settingName, settingValue).optional().meta({ hidden: true }),
      batteryRange: batterySchema
        .optional()
        .meta({ hint: 'Turns a voltage into a level. Empty: guessed from the voltage' }),
      wgConfig: wireguardPeerSchema
        .extend({ privateKey: wireguardKey.meta({ secret: true }), publicKey: wireguardKey.optional() })
        .optional()
        .meta({ label: 'WireGuard', hidden: true, adminOnly: true }),
      subsystem: z.record(z.string(), z.unknown()).optional().meta({ adminOnly: true }),
      data: z.array(z.record(z.string(), z.unknown())).optional().meta({ adminOnly: true }),
      mqttPassword: generatedPassword,
      otaPassword: generatedPassword,
      apiAddress: apiAddressSchema.optional().meta({ label: 'Native API address', hidden: true, adminOnly: true }),
      apiKey: apiKeySchema.optional().meta({ label: 'Native API key', secret: true, hidden: true, adminOnly: true }),
      /** It was adopted on our broker, and has the entities that it announces there. */
      adoptedOnBroker: z.boolean().optional().meta({ hidden: true, adminOnly: true }),
    })
    .refine((device) => !isAdopted(device) || device.apiAddress || device.adoptedOnBroker, {
      path: ['deviceDefinition'],
      error: 'Required',
    }),
  // The user names the substitutions, so no schema can say which of them are secret.
  redact: (item) => ({ ...item, substitutions: redactor.data(item.substitutions) }),
});

/** The core adds `uid`, which never changes. It is outside the schema, so that no form, import or kit can set it. */
export type DeviceFields = z.output<typeof deviceEntity.schema> & { uid?: string };
export type Device = Item<DeviceFields>;

export const MAX_DEVICES_AT_ONCE = 5000;

/** What devices that are made together have in common. */
export const deviceTemplateSchema = z.object({
  deviceDefinition: definitionName,
  site: siteName,
  tags,
  otaEnabled: z.boolean().default(false).meta({ label: 'Updates over the air' }),
});

/** Many devices from one definition, named by a prefix and a running number. */
export const deviceBatchSchema = z.object({
  deviceDefinition: definitionName,
  prefix: z
    .string()
    .regex(/^[a-z0-9]+$/, 'Only lower case chars or numbers')
    .max(24)
    .meta({ monospace: true }),
  count: z
    .number()
    .int()
    .min(1)
    .refine((n) => n <= MAX_DEVICES_AT_ONCE, `At most ${MAX_DEVICES_AT_ONCE} at once`)
    .default(10),
  start: z.number().int().min(0).default(1).meta({ label: 'First number' }),
  ...deviceTemplateSchema.omit({ deviceDefinition: true }).shape,
});

/** `bin001`, `bin002`: at least three digits, so that names sort in order anywhere. */
export function batchNames({ prefix, count, start }: { prefix: string; count: number; start: number }): string[] {
  return Array.from({ length: count }, (_, index) => prefix + String(start + index).padStart(3, '0'));
}
