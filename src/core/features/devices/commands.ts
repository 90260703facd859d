import { setTimeout as sleep } from 'node:timers/promises';
import type { Subsystem, SubsystemAction } from '@shared/definitions/subsystem';
import type { Device } from '@shared/entities/device';
import { AppError, notFound } from '@shared/api/errors';
import type { PendingCommand } from '@shared/devices/device-state';
import { addressOf, topicOf } from '@shared/links/mqtt-topics';
import { payloadOf, shownPayloadOf } from '@shared/profile/controls';
import type { Services } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { MqttLink } from '../links';
import type { Fleet } from './fleet/fleet';
import { STARTING_MS, type DeviceSessions, type Side } from './fleet/sessions';
import type { Observations } from './fleet/observations';
import type { DeviceTable } from './names';

export interface PendingRecord {
  /** The device's name. */
  id: string;
  commands: PendingCommand[];
}

const LOOK_AGAIN_MS = 50;

const sideOf = ({ device, simulated }: PendingCommand): Side => ({ name: device, simulated: simulated === true });

/** A light takes only the keys that a command names, so a colour must not cancel a brightness that still waits. */
function replacing(earlier: PendingCommand | undefined, command: PendingCommand, { control }: SubsystemAction) {
  if (!earlier || control.kind !== 'light') return command;
  const payload = JSON.stringify({ ...JSON.parse(earlier.payload), ...JSON.parse(command.payload) });
  return { ...command, payload };
}

/** Sends actions to devices. One for a sleeping device waits on disk and goes out once, when the device listens. */
export class Commands {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** Awake and still starting, with commands waiting. */
  private readonly starting = new Set<string>();
  /** Went back to sleep while we waited for them to start. */
  private readonly brief = new Set<string>();

  constructor(
    private readonly services: Services,
    private readonly table: DeviceTable<PendingRecord>,
    private readonly link: MqttLink,
    private readonly fleet: Fleet,
    private readonly sessions: DeviceSessions,
    private readonly observations: Observations,
    private readonly onNews: (name: string) => void,
  ) {}

  /** Those of the real board, and those of its simulation. */
  pendingFor(name: string): PendingCommand[] {
    return this.table.get(name)?.commands ?? [];
  }

  async send(device: Device, subsystem: Subsystem, action: SubsystemAction, value: unknown, actor: Actor) {
    const { name } = device;
    const { sessions } = this;
    const side = this.observations.inPlay(name);
    const marks = side.simulated ? { simulated: true as const } : {};
    const payload = payloadOf(action, value);
    const shown = shownPayloadOf(action, payload);
    const command: PendingCommand = {
      id: `${subsystem.name}.${action.name}${side.simulated ? '.simulated' : ''}`,
      device: name,
      subsystem: subsystem.name,
      action: action.name,
      topic: topicOf(name, action.endpoint),
      payload,
      ...(shown !== payload && { shown }),
      since: Date.now(),
      monitors: subsystem.monitors.map(({ endpoint }) => endpoint),
      ...marks,
    };
    const { id, topic } = command;
    // Bounded, since a device in a boot loop is always starting.
    for (let waited = 0; waited <= STARTING_MS && sessions.isStarting(side); waited += LOOK_AGAIN_MS) {
      if (this.wouldArrive(command)) break;
      await sleep(LOOK_AGAIN_MS);
    }
    if (this.observations.inPlay(name).simulated !== side.simulated)
      throw new AppError(
        409,
        'device_changed',
        `A simulation of ${name} has just begun or ended, so nothing was sent.`,
      );

    const { connected, sleeps } = this.fleet.presenceFactsOf(device, side);
    const status = this.wouldArrive(command) || (connected && !sleeps) ? 'sent' : 'pending';
    if (status === 'pending' && !sleeps)
      throw new AppError(409, 'device_offline', `${name} is offline, so nothing was sent.`);
    let latest = command;
    if (status === 'pending' || this.pendingFor(name).some((each) => each.id === id)) {
      await this.change(name, (commands) => {
        latest = replacing(
          commands.find((each) => each.id === id),
          command,
          action,
        );
        return [...commands.filter((each) => each.id !== id), ...(status === 'pending' ? [latest] : [])];
      });
    }
    if (status === 'sent') await this.publish(latest);
    else this.deliver(name);
    const details = { subsystem: subsystem.name, action: action.name, payload: shown, status, ...marks };
    this.services.events.record(`devices/action/${name}`, actor, details);
    return { status, topic, payload };
  }

  async cancel(name: string, commandId: string): Promise<void> {
    await this.change(name, (commands) => {
      if (!commands.some(({ id }) => id === commandId)) throw notFound('That command is no longer pending');
      return commands.filter(({ id }) => id !== commandId);
    });
  }

  /** All of the device's, or only those of its simulation. */
  drop(name: string, which: 'all' | 'simulated'): void {
    if (!this.table.get(name)) return;
    this.change(name, (commands) => commands.filter(({ simulated }) => which === 'simulated' && !simulated)).catch(
      (err: unknown) => this.services.log.error({ err }, `Could not drop the commands of ${name}`),
    );
  }

  /** For a device that has been renamed. */
  async readdress(device: string): Promise<void> {
    if (this.pendingFor(device).length === 0) return;
    await this.change(device, (commands) =>
      commands.map((command) => ({ ...command, device, topic: topicOf(device, addressOf(command.topic).endpoint) })),
    );
  }

  /** Sends each pending command that would now arrive. */
  deliver(name: string): void {
    clearTimeout(this.timers.get(name));
    this.timers.delete(name);
    const side = this.observations.inPlay(name);
    const waiting = this.pendingFor(name).filter((command) => sideOf(command).simulated === side.simulated);
    const wasStarting = this.starting.delete(name);
    if (waiting.length === 0) return void this.brief.delete(name);
    if (!this.sessions.isAwake(side)) return void (wasStarting && this.brief.add(name));

    const hurried = this.brief.has(name);
    const isDue = (command: PendingCommand) => waiting.includes(command) && this.wouldArrive(command, hurried);
    if (waiting.some(isDue)) {
      this.sendPending(name, isDue).catch((err: unknown) =>
        this.services.log.error({ err }, `Could not send the pending commands of ${name}`),
      );
    }
    if (waiting.every(isDue) || !this.sessions.isStarting(side)) return;
    this.starting.add(name);
    this.timers.set(
      name,
      setTimeout(() => this.deliver(name), LOOK_AGAIN_MS),
    );
  }

  stop(): void {
    this.timers.forEach(clearTimeout);
  }

  private wouldArrive(command: PendingCommand, hurried = false): boolean {
    return this.sessions.isListening(sideOf(command), command.topic, command.monitors ?? [], hurried);
  }

  /** Commands leave the disk before they are sent: a crash between the two loses one, but never presses twice. */
  private async sendPending(name: string, isDue: (command: PendingCommand) => boolean): Promise<void> {
    let due: PendingCommand[] = [];
    await this.change(name, (commands) => {
      due = commands.filter(isDue);
      return commands.filter((command) => !due.includes(command));
    });
    this.brief.delete(name);
    const missed = due.filter((command) => !isDue(command));
    await Promise.all(due.filter(isDue).map((command) => this.publish(command)));
    if (missed.length === 0) return;
    // The device left during the write.
    const isReplaced = (commands: PendingCommand[], { id }: PendingCommand) => commands.some((each) => each.id === id);
    await this.change(name, (commands) => [...missed.filter((each) => !isReplaced(commands, each)), ...commands]);
  }

  private publish({ device, topic, payload, simulated }: PendingCommand): Promise<void> {
    return this.link.send(device, addressOf(topic).endpoint, payload, { simulated });
  }

  private async change(id: string, edit: (commands: PendingCommand[]) => PendingCommand[]): Promise<void> {
    await this.table.commit((draft) => {
      const commands = edit(draft.get(id)?.commands ?? []);
      return commands.length > 0 ? { put: [{ id, commands }] } : { drop: [id] };
    });
    this.onNews(id);
  }
}
