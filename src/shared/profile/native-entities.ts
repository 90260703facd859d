import { DEVICE_ENDPOINTS } from '../links/device-event';
import { entityEndpoint, objectIdOf } from './entity-builder';
import { kindNamed } from './kinds';
import { NativeMessage, type NativeCommand, type NativeFields } from './native-side';
import type { Profile, ResolvedEntity } from './profile';
import { isFirmwareSensor, isHealthSensor, withEntities } from './subsystems';

/** How the native API names an entity. A key is only a hash of its name, which other kinds and sub-devices may share. */
export interface EntityAddress {
  kind: string;
  key: number;
  deviceId: number;
}

export interface ListedEntity extends EntityAddress {
  /** Empty for one that is called after its device. */
  name: string;
  /** Newer firmware sends none. */
  objectId: string;
  listed: NativeMessage;
}

/** What a board says that it is and has. */
export interface Listing {
  name: string;
  friendlyName: string;
  esphome: string;
  subDevices: Map<number, string>;
  entities: ListedEntity[];
}

interface Entry extends ListedEntity {
  resolved: ResolvedEntity;
  /** The endpoints of its monitors, by topic level. */
  monitors: Map<string, string | undefined>;
  state?: NativeMessage;
  /** The last command, until the board reports. It holds states back for a moment, and a second toggle may come sooner. */
  sent?: { fields: NativeFields; at: number };
  /** A toggle that came before the state that it must turn round. */
  waiting?: () => void;
}

const LONGEST_ID = 128;
const REPORTS_WITHIN_MS = 1000;
const CATEGORIES = ['', 'config', 'diagnostic'];

const idOf = ({ kind, key, deviceId }: EntityAddress) => `${kind} ${key} ${deviceId}`;
const topicLevelOf = (kind: string) => kindNamed(kind)?.topicLevel ?? kind;

/** ESPHome's own object ids. Where MQTT would put two entities on one topic, a sub-device's is prefixed, or a later one numbered. */
function resolveAll({ name: board, friendlyName, subDevices }: Listing, entities: ListedEntity[]): ResolvedEntity[] {
  const named = entities.map((entity) => {
    const subDevice = subDevices.get(entity.deviceId);
    const name = entity.name || subDevice || friendlyName || board;
    const id = objectIdOf(entity.objectId || name).slice(0, LONGEST_ID);
    return { ...entity, subDevice, id, label: subDevice && entity.name ? `${subDevice} ${name}` : name };
  });
  const placeOf = (kind: string, id: string) => `${topicLevelOf(kind)} ${id}`;
  const users = new Map<string, number>();
  for (const { kind, id } of named) users.set(placeOf(kind, id), (users.get(placeOf(kind, id)) ?? 0) + 1);
  const taken = new Set<string>();
  return named.map(({ kind, id, label, subDevice, listed }) => {
    const stem = subDevice && users.get(placeOf(kind, id))! > 1 ? objectIdOf(label).slice(0, LONGEST_ID) : id;
    const isTaken = (each: string) => taken.has(placeOf(kind, each)) || (each !== id && users.has(placeOf(kind, each)));
    let objectId = stem;
    for (let count = 2; isTaken(objectId); count++) objectId = `${stem}_${count}`;
    taken.add(placeOf(kind, objectId));
    const { platform = 'template', settings, calls = {} } = kindNamed(kind)?.native.resolve?.(listed) ?? {};
    const common = {
      entity_category: listed.word('entityCategory', CATEGORIES, '') || undefined,
      device_class: listed.text('deviceClass') || undefined,
      unit_of_measurement: listed.text('unitOfMeasurement') || undefined,
    };
    return {
      kind,
      id: objectId,
      name: label,
      objectId,
      platform,
      ancestors: [],
      settings: { ...common, ...settings },
      calls,
    };
  });
}

/** One connection's entities. It turns their states into what ESPHome's MQTT client would publish, and payloads into commands. */
export class NativeEntities {
  readonly profile: Profile;
  /** Its firmware was built here, and tells its version. */
  readonly tellsVersion: boolean;
  private readonly entries = new Map<string, Entry>();
  private readonly commands = new Map<string, [Entry, NativeCommand]>();
  private readonly monitors: Set<string>;

  constructor(
    listing: Listing,
    private readonly send: (entity: ListedEntity, fields: NativeFields) => void,
  ) {
    // The firmware itself cannot tell two of one address apart, and obeys with the first.
    const distinct = new Map<string, ListedEntity>();
    for (const entity of listing.entities) if (!distinct.has(idOf(entity))) distinct.set(idOf(entity), entity);
    const listed = [...distinct.values()];
    const entities = resolveAll(listing, listed);
    const { name, esphome } = listing;
    this.profile = { esphome, name, mqtt: null, hasApi: true, isOtaProtected: false, entities };
    this.tellsVersion = entities.some(isFirmwareSensor);
    const subsystems = withEntities([], this.profile, name);
    this.monitors = new Set(subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => endpoint)));
    const offered = new Set(subsystems.flatMap(({ actions }) => actions.map(({ endpoint }) => endpoint)));
    for (const [at, resolved] of entities.entries()) {
      const entry: Entry = { ...listed[at]!, resolved, monitors: new Map() };
      this.entries.set(idOf(entry), entry);
      for (const [level, command] of Object.entries(kindNamed(entry.kind)?.native.commands ?? {})) {
        const endpoint = entityEndpoint(topicLevelOf(entry.kind), resolved.objectId, level, 'command');
        if (offered.has(endpoint)) this.commands.set(endpoint, [entry, command]);
      }
    }
  }

  /** A state of an entity that was not listed is dropped. */
  report(address: EntityAddress, state: NativeMessage, publish: (endpoint: string, payload: string) => void): void {
    const entry = this.entries.get(idOf(address));
    if (!entry) return;
    entry.state = state;
    entry.sent = undefined;
    entry.waiting?.();
    entry.waiting = undefined;
    if (state.flag('missingState')) return;
    if (isHealthSensor(entry.resolved)) return publish(DEVICE_ENDPOINTS.health, state.text('state'));
    if (isFirmwareSensor(entry.resolved)) {
      const [version = '', build = ''] = state.text('state').split(' ');
      publish(DEVICE_ENDPOINTS.version, version);
      return publish(DEVICE_ENDPOINTS.build, build);
    }
    const payloads = kindNamed(entry.kind)?.native.report?.(state, entry.listed) ?? {};
    for (const [level, payload] of Object.entries(payloads)) {
      const endpoint = this.monitorAt(entry, level);
      if (endpoint && payload !== undefined) publish(endpoint, payload);
    }
  }

  /** Like the firmware, it ignores what it cannot make sense of. */
  obey(endpoint: string, payload: string): void {
    const [entry, command] = this.commands.get(endpoint) ?? [];
    if (!entry || !command) return;
    const run = () => {
      const at = performance.now();
      const unreported = entry.sent && at - entry.sent.at < REPORTS_WITHIN_MS ? entry.sent.fields : {};
      const fields = command(payload, new NativeMessage({ ...entry.state?.fields, ...unreported }), entry.listed);
      if (!fields) return;
      const given = Object.entries(fields).filter(([, value]) => value !== undefined);
      entry.sent = { fields: { ...unreported, ...Object.fromEntries(given) }, at };
      this.send(entry, fields);
    };
    if (!entry.state && kindNamed(entry.kind)!.native.report && /toggle/i.test(payload)) entry.waiting = run;
    else run();
  }

  private monitorAt({ kind, resolved, monitors }: Entry, level: string): string | undefined {
    if (!monitors.has(level)) {
      const endpoint = entityEndpoint(topicLevelOf(kind), resolved.objectId, level, 'state');
      monitors.set(level, this.monitors.has(endpoint) ? endpoint : undefined);
    }
    return monitors.get(level);
  }
}
