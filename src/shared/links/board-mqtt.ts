import { AppError } from '../api/errors';
import { isTopicFilter } from '../broker/topics';
import type { Design } from '../definitions/design';
import { topicsIn } from '../definitions/import/device-copy';
import { Places } from '../definitions/import/places';
import { isYes } from '../definitions/yaml/booleans';
import { Tagged } from '../definitions/yaml/writing';
import { isRecord } from '../definitions/yaml/reading';
import { ownTopicsOf } from '../profile/own-topics';
import { usualTopics, type BoardTopics, type StatusMessage } from './board-topics';

/** A broker, and how a board signs in to it. */
export interface BrokerAccess {
  host: string;
  port: number;
  username: string;
  password: string;
  tls?: { ca: string; cert?: string; key?: string; skipsNameCheck: boolean };
}

export interface BoardMqtt {
  access: BrokerAccess;
  topics: BoardTopics;
}

const MQTT_PORT = 1883;
const unreadable = (why: string) => new AppError(400, 'mqtt_unreadable', why);

const hasSuffixIn = (places: Places) => isYes(places.valueAt('esphome', 'name_add_mac_suffix'));

/** Whether its boards each add part of their MAC address to its name. */
export const addsMacSuffix = (design: Design) => hasSuffixIn(new Places(design));

/** The `mqtt` section of a configuration, with its secrets and substitutions filled in. */
class Section {
  readonly places: Places;

  constructor(private readonly design: Design) {
    this.places = new Places(design);
    const { substitutions } = this.places;
    for (const [name, value] of Object.entries(substitutions))
      if (value instanceof Tagged && value.tag === '!secret') substitutions[name] = this.secretOf(value) ?? value;
  }

  has(...keys: string[]): boolean {
    return this.places.at('mqtt', ...keys).length > 0;
  }

  /** A key with nothing after it, which is how ESPHome is told to leave something out. */
  isOff(key: string): boolean {
    const [place] = this.places.at('mqtt', key);
    return place !== undefined && (place.value ?? '') === '';
  }

  text(...keys: string[]): string | undefined {
    const written = this.places.valueAt('mqtt', ...keys);
    const isSecret = written instanceof Tagged && written.tag === '!secret';
    const value = isSecret ? this.secretOf(written) : written;
    const setting = `mqtt: ${keys.join(': ')}`;
    if (isSecret && value === undefined)
      throw unreadable(`The secret ${written.text} is missing. ${setting} needs it.`);
    if (value instanceof Tagged && value.tag === '!literal') return value.text;
    if (value instanceof Tagged) throw unreadable(`${setting} is given by ${value.tag}, which only ESPHome can read.`);
    return value == null || isRecord(value) ? undefined : String(value);
  }

  private secretOf({ text }: Tagged): unknown {
    return Object.hasOwn(this.design.secrets, text) ? this.design.secrets[text] : undefined;
  }
}

function accessIn(section: Section, { profile }: Design): BrokerAccess {
  const [written, ca] = [section.text('broker'), section.text('certificate_authority')];
  const host = profile?.mqtt?.broker ?? written;
  const port = profile?.mqtt?.port ?? Number(section.text('port') ?? MQTT_PORT);
  const [username = '', password = ''] = [section.text('username'), section.text('password')];
  if (!host || !/^[\w.:-]{1,253}$/.test(host)) throw unreadable('mqtt: broker is no host name or address.');
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw unreadable('mqtt: port is no port number.');
  if (profile?.mqtt?.hasUsername && !username)
    throw unreadable('Its MQTT sign-in is in a remote package. Repeat username and password in its own file.');
  const tls = ca && {
    ca,
    cert: section.text('client_certificate'),
    key: section.text('client_certificate_key'),
    skipsNameCheck: isYes(section.text('skip_cert_cn_check')),
  };
  return { host: host.toLowerCase(), port, username, password, ...(tls && { tls }) };
}

function topicsFrom(section: Section, design: Design, device: { hostname?: string }): BoardTopics {
  const { places } = section;
  const { profile } = design;
  const name = profile?.name ?? String(places.valueAt('esphome', 'name') ?? '');
  const hasSuffix = hasSuffixIn(places);
  const hostname = hasSuffix ? (device.hostname ?? name) : name;
  if (hasSuffix && hostname === name)
    throw unreadable(
      `Its name ends in part of its MAC address. Give the device that hostname, such as ${name}-a1b2c3.`,
    );
  const written =
    profile?.mqtt?.prefix ?? (section.isOff('topic_prefix') ? '' : (section.text('topic_prefix') ?? name));
  // The firmware adds the suffix to the prefix, but its status and log topics were fixed before that.
  const prefix = written === name ? hostname : written;
  const usual = usualTopics(hostname, written);

  function message(key: string, fallback?: StatusMessage): StatusMessage | undefined {
    if (!section.has(key)) return fallback;
    const [topic, payload = ''] = [section.text(key, 'topic'), section.text(key, 'payload')];
    return topic ? { topic, payload, retain: isYes(section.text(key, 'retain') ?? 'true') } : undefined;
  }
  const named = topicsIn(places).filter(({ topic }) => isTopicFilter(topic));
  const isListening = (keys: unknown[]) => keys.at(-1) === 'topic' && /^on_(json_)?message$/.test(String(keys.at(-3)));
  const log = section.text('log_topic', 'topic') ?? section.text('log_topic');
  const topics: BoardTopics = {
    hostname,
    prefix,
    birth: message('birth_message', usual.birth),
    will: message('will_message', usual.will),
    shutdown: message('shutdown_message', usual.shutdown),
    log: section.has('log_topic') ? log || undefined : usual.log,
    discoveryPrefix: section.text('discovery_prefix') ?? usual.discoveryPrefix,
    own: profile ? ownTopicsOf(profile, design) : {},
    named: [...new Set(named.map(({ topic }) => topic))],
    inputs: named.flatMap(({ place, topic }) => (isListening(place.keys) ? topic : [])),
  };
  const fixed = [hostname, prefix, topics.birth?.topic, topics.will?.topic, topics.shutdown?.topic, topics.log];
  if (!hostname || fixed.some((topic) => /[+#\p{Cc}]|\$[{\w]/u.test(topic ?? '')))
    throw unreadable('Its name or one of its MQTT topics holds a wildcard, or a substitution that has no value.');
  return topics;
}

/** Where a board that runs the design as it is speaks MQTT; nothing if it does not. Throws if the files do not tell. */
export function boardMqttOf(design: Design, device: { hostname?: string }): BoardMqtt | undefined {
  const isMentioned = () => [design.yaml, ...Object.values(design.files)].some((text) => text.includes('mqtt'));
  if (design.profile ? !design.profile.mqtt : !isMentioned()) return undefined;
  const section = new Section(design);
  if (!section.has() && !design.profile) return undefined;
  return { access: accessIn(section, design), topics: topicsFrom(section, design, device) };
}
