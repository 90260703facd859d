import type { Chip } from './chips';
import type { DeviceIdentity } from './configuration';
import type { Params, Part } from './part';
import { isRecord } from './yaml/reading';
import { literal, secret } from './yaml/writing';

/** Something that only one part can have, or that the chip has only a few of. */
export interface Claim {
  part: Part;
  kind: 'i2c bus' | 'i2c address' | 'modbus address' | 'uart' | 'rmt channel' | 'pwm channel' | 'channel' | 'entity';
  /** Claims with the same key are for the same thing. */
  key: string;
  /** Claims that agree in this can have the thing together. */
  sharedAs?: string;
}

/** The configuration while the parts add to it. */
export class Assembly {
  sections: Record<string, Params | Params[]> = {};
  secrets: Record<string, string> = {};
  readonly claims: Claim[] = [];
  /** Actions that run once stored values are restored. */
  readonly onBoot: Params[] = [];
  /** The frequency of each LEDC channel in use. */
  private readonly pwmChannels: number[] = [];
  private readonly shared = new Map<string, string | undefined>();

  constructor(
    readonly chip: Chip,
    readonly parts: readonly Part[],
    readonly identity: DeviceIdentity,
    /** What every topic starts with. */
    readonly prefix: string,
    private readonly hasMqtt = true,
  ) {}

  add(section: string, entry: Params): void {
    ((this.sections[section] ??= []) as Params[]).push(entry);
  }

  set(section: string, values: Params): void {
    const before = this.sections[section];
    this.sections[section] = { ...(isRecord(before) && before), ...values };
  }

  secret(usualName: string, value: string) {
    const name = usualName.replace(/^device/, this.identity.secretPrefix ?? 'device');
    this.secrets[name] = value;
    return secret(name);
  }

  topic(endpoint: string) {
    return literal(`${this.prefix}/${endpoint}`);
  }

  /** ESPHome refuses an entity's topic where there is no MQTT. */
  entityTopic(endpoint: string | undefined) {
    return endpoint && this.hasMqtt ? this.topic(endpoint) : undefined;
  }

  /** The actions for `on_connect` by which the firmware tells its build and version. */
  versionReport(): Params[] {
    const publish = (endpoint: string, payload: string) => ({
      'mqtt.publish': { topic: this.topic(endpoint), payload, retain: true },
    });
    // The client does not yet count as connected in `on_connect`, and would drop them.
    const connected = { wait_until: { 'mqtt.connected': {} } };
    return [connected, publish('build', '${wirebench_build}'), publish('version', '${config_version}')];
  }

  /** Forgets the YAML so far, but not the channels and addresses that it took. */
  discardYaml(): void {
    this.sections = {};
    this.secrets = {};
    this.onBoot.length = 0;
    this.shared.clear();
  }

  /** Makes `share` answer with an entry that the user's own YAML has, whose id may be missing. */
  adopt(id: string, existingId: string | undefined): void {
    this.shared.set(id, existingId);
  }

  /** Adds the entry unless another part has, and gives its id. */
  share(section: string, id: string, entry: Params): string | undefined {
    if (!this.shared.has(id)) {
      this.shared.set(id, id);
      this.add(section, { id, ...entry });
    }
    return this.shared.get(id);
  }

  clock(): string | undefined {
    return this.share('time', 'network_time', { platform: 'sntp' });
  }

  /** Channels run in pairs from one timer, so only outputs of one frequency may be neighbours. */
  pwmChannel(frequency: number): number {
    const channels = this.pwmChannels;
    const half = channels.findIndex((used, at) => used === frequency && at % 2 === 0 && channels[at + 1] === undefined);
    const channel = half >= 0 ? half + 1 : channels.length + (channels.length % 2);
    channels[channel] = frequency;
    return channel;
  }
}
