import { isHostname } from '@shared/entities/device';
import { macIn } from '@shared/links/discovery-message';
import { naturalOrder } from '@shared/text/name-lists';
import { visibleText } from '@shared/text/visible-text';
import type { Answer, Question, TxtData } from 'dns-packet';

const API = '_esphomelib._tcp.local';
/** What a board without the API announces, as do printers and much else. */
const WEB = '_http._tcp.local';
export const SERVICE_QUESTIONS: Question[] = [API, WEB].map((name) => ({ name, type: 'PTR' }));

export const MAX_BOARDS = 1000;
const MAX_ADDRESSES = 4 * MAX_BOARDS;
const MAX_TEXT = 120;

/** All of it is the board's own word. */
export interface AnnouncedBoard {
  /** Without `.local`. */
  hostname: string;
  friendlyName?: string;
  address: string;
  /** Of the native API if `hasApi`, else of a web server that the board may not have. */
  port: number;
  /** As `a4:cf:12:00:00:01`. */
  mac?: string;
  /** Of ESPHome. */
  version?: string;
  board?: string;
  platform?: string;
  hasApi: boolean;
  needsKey: boolean;
}

type Details = Omit<AnnouncedBoard, 'hostname' | 'address' | 'port' | 'hasApi'>;

interface Service {
  place?: { target: string; port: number };
  details?: Details;
}

function detailsIn(data: TxtData): Details {
  const entries = [data].flat().map(String);
  function text(key: string) {
    const entry = entries.find((each) => each.toLowerCase().startsWith(`${key}=`));
    return visibleText(entry?.slice(key.length + 1) ?? '').slice(0, MAX_TEXT) || undefined;
  }
  return {
    friendlyName: text('friendly_name'),
    mac: macIn(text('mac')),
    version: text('version'),
    board: text('board'),
    platform: text('platform'),
    // A board that could take a key, but has none, says `api_encryption_supported`.
    needsKey: text('api_encryption') !== undefined,
  };
}

const isLocalName = (name: string) => name.endsWith('.local') && isHostname(name.slice(0, -'.local'.length));
const hasEsphomeVersion = ({ version = '' }: Details) => /^20\d\d\.\d\d?\.\d/.test(version);

/** Puts boards together from records that arrive in any order, and in any number of packets. */
export class Announcements {
  private readonly services = new Map([API, WEB].map((type) => [type, new Map<string, Service>()]));
  private readonly addresses = new Map<string, string>();

  add(record: Answer): void {
    const name = record.name.toLowerCase();
    if (record.type === 'A') return this.addAddress(name, record.data, record.ttl);
    if (record.type !== 'PTR' && record.type !== 'SRV' && record.type !== 'TXT') return;
    const instance = record.type === 'PTR' ? record.data.toLowerCase() : name;
    const [, hostname = '', type = ''] = /^([^.]*)\.(.*)$/.exec(instance) ?? [];
    const services = this.services.get(type);
    if (!services || !isHostname(hostname)) return;
    // A time to live of 0 is a goodbye.
    if (!record.ttl) return void services.delete(hostname);
    if (!services.has(hostname) && services.size >= MAX_BOARDS) return;

    const service = services.get(hostname) ?? {};
    services.set(hostname, service);
    if (record.type === 'TXT') service.details = detailsIn(record.data);
    if (record.type === 'SRV') {
      const [target, port] = [record.data.target.toLowerCase(), record.data.port];
      if (isLocalName(target) && port > 0) service.place = { target, port };
    }
  }

  /** What to ask for the records that have not come. */
  missing(): Question[] {
    return this.candidates().flatMap(({ instance, place, details }) => {
      const questions: Question[] = [];
      if (!details) questions.push({ name: instance, type: 'TXT' });
      if (!place) questions.push({ name: instance, type: 'SRV' });
      else if (!this.addresses.has(place.target)) questions.push({ name: place.target, type: 'A' });
      return questions;
    });
  }

  boards(): AnnouncedBoard[] {
    return this.candidates()
      .flatMap(({ hostname, hasApi, place, details }) => {
        const address = place && this.addresses.get(place.target);
        return address && details ? [{ hostname, address, port: place.port, hasApi, ...details }] : [];
      })
      .slice(0, MAX_BOARDS)
      .sort((a, b) => naturalOrder(a.hostname, b.hostname));
  }

  private addAddress(name: string, address: string, ttl = 0): void {
    if (ttl === 0) this.addresses.delete(name);
    else if (isLocalName(name) && this.addresses.size < MAX_ADDRESSES) this.addresses.set(name, address);
  }

  /** The services that are, or may turn out to be, a board's. One with the API and a web server counts once. */
  private candidates() {
    const withApi = this.services.get(API)!;
    return [...this.services].flatMap(([type, services]) =>
      [...services]
        .filter(
          ([hostname, { details }]) =>
            type === API || (!withApi.has(hostname) && (!details || hasEsphomeVersion(details))),
        )
        .map(([hostname, service]) => ({
          hostname,
          instance: `${hostname}.${type}`,
          hasApi: type === API,
          ...service,
        })),
    );
  }
}
