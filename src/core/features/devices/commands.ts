import type { Subsystem, SubsystemAction } from '@shared/devices/subsystem';
import type { Device } from '@shared/entities/device';
import { AppError, notFound } from '@shared/errors';
import type { PendingCommand } from '@shared/fleet/device-state';
import type { Services } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { Table } from '../../store/table';
import { payloadOf } from './action-payload';
import type { Fleet } from './fleet';

export interface PendingRecord {
  /** The device's name. */
  id: string;
  commands: PendingCommand[];
}

/** Sends actions to devices. One for a sleeping device waits on disk and goes out once, when it wakes. */
export class Commands {
  constructor(
    private readonly services: Services,
    private readonly table: Table<PendingRecord>,
    private readonly fleet: Fleet,
    private readonly onNews: (name: string) => void,
  ) {}

  pendingFor(name: string): PendingCommand[] {
    return this.table.get(name)?.commands ?? [];
  }

  async send(device: Device, subsystem: Subsystem, action: SubsystemAction, value: unknown, actor: Actor) {
    const { name } = device;
    const { broker, events } = this.services;
    const command: PendingCommand = {
      id: `${subsystem.name}.${action.name}`,
      device: name,
      subsystem: subsystem.name,
      action: action.name,
      topic: `${name}/${action.endpoint}`,
      payload: payloadOf(action, value),
      since: Date.now(),
    };
    const { topic, payload } = command;
    const { connected, sleeps } = this.fleet.signsOf(device);
    // On an external broker, a board may have connected before Wirebench did.
    const mayBeThere =
      broker.isExternal &&
      !this.fleet.hasLeft(name) &&
      broker.retained.get(`${name}/status`)?.payload.toString() === 'online';
    const status = connected || mayBeThere ? 'sent' : 'pending';
    if (status === 'sent') await broker.bus.publish(topic, payload, { qos: 1 });
    else if (!sleeps) throw new AppError(409, 'device_offline', `${name} is offline, so nothing was sent.`);
    else {
      await this.change(name, (commands) => [...commands.filter(({ id }) => id !== command.id), command]);
      if (this.fleet.isConnected(name)) this.onAwake(name);
    }
    events.record(`devices/action/${name}`, actor, { subsystem: subsystem.name, action: action.name, payload, status });
    return { status, topic, payload };
  }

  async cancel(name: string, commandId: string): Promise<void> {
    await this.change(name, (commands) => {
      if (!commands.some(({ id }) => id === commandId)) throw notFound('That command is no longer pending');
      return commands.filter(({ id }) => id !== commandId);
    });
  }

  async cancelAll(name: string): Promise<void> {
    if (this.table.get(name)) await this.change(name, () => []);
  }

  /** Commands leave the disk before they are sent: a crash between the two loses one, but never presses twice. */
  onAwake(name: string): void {
    if (!this.table.get(name)) return;
    let due: PendingCommand[] = [];
    this.change(name, (commands) => {
      due = commands;
      return [];
    })
      .then(() =>
        Promise.all(due.map(({ topic, payload }) => this.services.broker.bus.publish(topic, payload, { qos: 1 }))),
      )
      .catch((err: unknown) => this.services.log.error({ err }, `Could not send the pending commands of ${name}`));
  }

  private async change(id: string, edit: (commands: PendingCommand[]) => PendingCommand[]): Promise<void> {
    await this.table.commit((draft) => {
      const commands = edit(draft.get(id)?.commands ?? []);
      return commands.length > 0 ? { put: [{ id, commands }] } : { drop: [id] };
    });
    this.onNews(id);
  }
}
