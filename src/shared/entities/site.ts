import { z } from 'zod';
import { firmwareText, wifiPassword } from '../definitions/param-kinds';
import type { BrokerAddress } from '../broker/broker-status';
import { isTimeZone } from '../text/zoned-dates';
import { defineEntity, type ItemOf } from './entity';

const MAX_WIFI_NETWORKS = 4;
const MQTT_PORT = 1883;

export const wifiNetwork = z.object({
  ssid: firmwareText(32).min(1, 'Required').meta({ label: 'SSID', hint: 'The name of the network' }),
  password: wifiPassword.default('').meta({ hint: 'Empty for an open network', secret: true }),
});

export type WifiNetwork = z.output<typeof wifiNetwork>;

/** `host`, `host:port` or `mqtt://host:port`. */
export function brokerAddressIn(text: string): BrokerAddress | undefined {
  const [, host, port = MQTT_PORT] = /^(?:mqtt:\/\/)?([a-z\d][\w.-]{0,252})(?::(\d{1,5}))?\/?$/i.exec(text) ?? [];
  return host && Number(port) >= 1 && Number(port) <= 65_535 ? { host, port: Number(port) } : undefined;
}

const addressParts = z.object({ host: z.string(), port: z.number().default(MQTT_PORT) });

const broker = z.preprocess(
  (value) => {
    const { data } = addressParts.safeParse(value);
    return data ? `${data.host}:${data.port}` : value;
  },
  z
    .string()
    .trim()
    .refine(
      (text) => text === '' || brokerAddressIn(text),
      'Must be a host name or an IPv4 address, with or without a port, such as 192.168.1.9:1883',
    ),
);

/** ESPHome looks a zone up as a file. An alias stays as it is, since each version of Node has its own idea of the main name. */
function inItsOwnCase(zone: string): string {
  const known =
    zone && isTimeZone(zone) ? new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone : '';
  return known.toLowerCase() === zone.toLowerCase() ? known : zone;
}

export const siteEntity = defineEntity({
  name: 'sites',
  singular: 'site',
  plural: 'sites',
  idField: 'name',
  access: { read: 'viewDevices', write: 'editSites' },
  schema: z.object({
    name: z.string().trim().min(1, 'Required').max(64).meta({ search: true }),
    wifi: z
      .array(wifiNetwork)
      .max(MAX_WIFI_NETWORKS)
      .default([])
      .meta({ label: 'Wi-Fi networks', size: 2, hint: "In order of preference. With none, the definition's own" }),
    broker: broker.optional().meta({
      monospace: true,
      hint: "Empty for this installation's, at the address that it has when a board is flashed",
    }),
    timeZone: z
      .string()
      .trim()
      .refine(
        (zone) => zone === '' || (/^[a-z]/i.test(zone) && isTimeZone(zone)),
        'Must be a time zone such as Europe/Madrid',
      )
      .overwrite(inItsOwnCase)
      .optional()
      .meta({ search: true, hint: "Of its devices' clocks, and the dates in its downloads" }),
    notes: z.string().max(20_000).optional().meta({ multiline: true, search: true, size: 2 }),
    resources: z
      .array(z.string())
      .optional()
      .meta({ belongsTo: 'resources', hint: 'They go into each kit for this site' }),
  }),
});

export type Site = ItemOf<typeof siteEntity>;
