import { isSimulatedClient } from '@shared/simulations/simulation';
import { topicMatches } from '@shared/broker/topics';
import type { Connection } from './connection';
import type { LateDependency } from './late-dependency';
import type { BoardGate, DeviceConnection, DeviceGate, Sender } from './transport';
import type { Wills } from './wills';

/** Knows which connections of the built-in broker are devices' own, and tells the devices feature of them. */
export class DeviceConnections {
  constructor(
    private readonly gate: LateDependency<DeviceGate>,
    private readonly boards: LateDependency<BoardGate>,
    private readonly wills: Wills,
  ) {}

  open(connection: Connection, name: string): DeviceConnection {
    const device: DeviceConnection = {
      name,
      simulated: isSimulatedClient(connection.clientId),
      isSubscribedTo: (usual, afresh) => {
        const topic = (!device.simulated && this.boards.current?.listeningTopicOf(usual)) || usual;
        return [...connection.filters].some(([filter, isFresh]) => (isFresh || !afresh) && topicMatches(filter, topic));
      },
    };
    connection.devices.set(name, device);
    this.gate.current?.onConnection(device, true);
    // Also for a board that left no will: after a crash, its `online` is no longer true.
    const status = { topic: `${name}/status`, payload: 'offline' };
    const forgetWill = device.simulated ? undefined : this.wills.keep(status, 'online');
    connection.once('close', () => {
      forgetWill?.();
      this.gate.current?.onConnection(device, false);
    });
    return device;
  }

  /** An anonymous client is a device if its client id says so, as ESPHome's does, or once it announces itself as one. */
  senderOf(connection: Connection, topic: string, payload: Buffer): Sender {
    const { identity, devices, clientId } = connection;
    if (identity?.role === 'device') return devices.get(identity.username) ?? 'user';
    if (identity?.role !== 'anonymous' && identity?.role !== 'board') return 'user';
    const speaker = this.boards.current?.speakerOf(topic, payload);
    if (identity.role === 'board' && !speaker) return 'user';
    const name = speaker ?? topic.split('/', 1)[0]!;
    if (devices.has(name) || connection.destroyed) return devices.get(name) ?? 'user';
    const isIt =
      speaker !== undefined ||
      `${clientId}-`.startsWith(`${name}-`) ||
      topic === `${name}/keepalive` ||
      (topic === `${name}/status` && payload.toString() === 'online');
    return isIt && this.gate.current?.exists(name) ? this.open(connection, name) : 'user';
  }

  /** A simulation that was stopped, or that the real board has displaced. */
  isOutOfPlay(sender: Sender | undefined): boolean {
    return typeof sender === 'object' && sender.simulated && !this.gate.current?.isSimulating(sender.name);
  }
}
