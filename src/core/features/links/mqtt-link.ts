import { keepPayload } from '@shared/links/payload';
import { DISCOVER_TOPIC } from '@shared/links/board-topics';
import { DEVICE_ENDPOINTS, type DeviceEvent } from '@shared/links/device-event';
import { discoveryIn } from '@shared/links/discovery-message';
import {
  addressOf,
  allTopicsOf,
  endpointUnder,
  isCommandEndpoint,
  isStateEndpoint,
  topicOf,
  type Address,
} from '@shared/links/mqtt-topics';
import type { Broker } from '../../broker/broker';
import type { BusMessage } from '../../broker/bus';
import { TopicCache } from '../../broker/topic-cache';
import type { Sender } from '../../broker/transport';

/** Which endpoints a device reports on, and which it listens on. */
export interface EndpointRoles {
  monitors: ReadonlySet<string>;
  commands: ReadonlySet<string>;
}

/** An event as a listener gets it, once it is stored. */
export interface HeardEvent extends DeviceEvent, Pick<BusMessage, 'retained' | 'from'> {
  text: string;
}

const TYPES = new Map<string, DeviceEvent['type']>(
  Object.entries(DEVICE_ENDPOINTS).map(([type, endpoint]) => [endpoint, type as DeviceEvent['type']]),
);

function typeOf(endpoint: string, { monitors, commands }: EndpointRoles): DeviceEvent['type'] {
  const isCommand = !monitors.has(endpoint) && (commands.has(endpoint) || isCommandEndpoint(endpoint));
  return TYPES.get(endpoint) ?? (isCommand ? 'command' : 'reading');
}

export const addressEvent = (device: string, ip: string): DeviceEvent => ({
  device,
  endpoint: '',
  type: 'address',
  payload: { value: ip },
});

/** Turns MQTT messages into devices' events, and commands into messages. Boards, twins and virtual devices all use it. */
export class MqttLink {
  /** For boards that speak under their device's name, but not only on its usual topics: a message as it would be there. */
  translate?: (topic: string, payload: Buffer) => { topic: string; payload: Buffer } | undefined;
  private readonly addresses = new TopicCache(addressOf);

  constructor(
    private readonly broker: Broker,
    /** Nothing for a name that no device has. */
    private readonly rolesOf: (device: string) => EndpointRoles | undefined,
  ) {}

  /** Hands over each fresh event before anyone else hears it. Its sender is answered once `take` has resolved. */
  intake(take: (event: DeviceEvent, sender: Sender, bytes: number) => Promise<unknown> | undefined): () => void {
    return this.broker.store.fill((sentTo, sent, retain, sender) => {
      const { topic, payload: bytes } = this.translate?.(sentTo, sent) ?? { topic: sentTo, payload: sent };
      // Clearing a retained value says nothing about the device, but its own empty state does: an NFC tag has gone.
      if (retain && bytes.length === 0 && !(typeof sender === 'object' && isStateEndpoint(topic))) return undefined;
      const event = this.eventOf(topic, bytes);
      return event && take(event, sender, bytes.length);
    });
  }

  /** Retained values first, then all that is said to or by the device. `+` is every device. */
  listen(device: string, listener: (event: HeardEvent) => void, only?: keyof typeof DEVICE_ENDPOINTS): () => void {
    return this.subscribe(only ? topicOf(device, DEVICE_ENDPOINTS[only]) : allTopicsOf(device), listener);
  }

  /** The same for one endpoint of every device, in which `+` is any level. */
  listenAt(endpoint: string, listener: (event: HeardEvent) => void): () => void {
    return this.subscribe(topicOf('+', endpoint), listener);
  }

  /** At QoS 1 a broker would also queue a simulation's command for the real board's session. */
  send(device: string, endpoint: string, payload: string, { simulated = false } = {}): Promise<void> {
    return this.broker.bus.publish(topicOf(device, endpoint), payload, { qos: simulated ? 0 : 1 });
  }

  knows(device: string): boolean {
    return this.rolesOf(device) !== undefined;
  }

  /** The device and endpoint that a topic stands for. There may be no such device. */
  addressOf(topic: string): Address {
    return addressOf(this.translate?.(topic, Buffer.alloc(0))?.topic ?? topic);
  }

  isCommand(device: string, endpoint: string): boolean {
    const roles = this.rolesOf(device);
    return roles !== undefined && typeOf(endpoint, roles) === 'command';
  }

  retainedAt(device: string, endpoint: string): string | undefined {
    const held = this.broker.retained.get(topicOf(device, endpoint));
    return held && (this.translate?.(held.topic, held.payload) ?? held).payload.toString();
  }

  async clearAt(device: string, endpoint: string): Promise<void> {
    if (this.retainedAt(device, endpoint) !== undefined)
      await this.broker.bus.publish(topicOf(device, endpoint), '', { retain: true });
  }

  clearRetained(device: string): Promise<unknown> {
    const held = [...this.broker.retained.matching(allTopicsOf(device))];
    return Promise.all(held.map(({ topic }) => this.broker.bus.publish(topic, '', { retain: true })));
  }

  private subscribe(filter: string, listener: (event: HeardEvent) => void): () => void {
    return this.broker.bus.subscribe(filter, ({ topic, payload, retained, from }) => {
      const event = this.eventOf(topic, payload);
      // A spread with more keys takes several times as long, for each listener of each message.
      if (event) listener(Object.assign(event, { text: payload.toString(), retained, from }));
    });
  }

  eventOf(topic: string, bytes: Buffer): DeviceEvent | undefined {
    const { device, endpoint } = this.addresses.get(topic);
    const roles = this.rolesOf(device);
    if (roles) return { device, endpoint, type: typeOf(endpoint, roles), payload: keepPayload(bytes) };
    const discovered = endpointUnder(DISCOVER_TOPIC, topic);
    const ip = discovered && this.knows(discovered) && discoveryIn(bytes.toString())?.address;
    return ip ? addressEvent(discovered, ip) : undefined;
  }
}
