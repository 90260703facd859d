import { connect, type MqttClient } from 'mqtt';
import { codeOf, messageOf } from '@shared/api/errors';
import { faultsSchema, simulatedClientId, type Faults, type VirtualDevicePlan } from '@shared/simulations/simulation';
import { sleepCycleOf } from '@shared/devices/sleep-cycle';
import type { InputValue } from '@shared/twins/twin';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { addressOf, topicOf } from '@shared/links/mqtt-topics';
import { VirtualParts } from './virtual-parts';

export interface VirtualDeviceOptions {
  url: string;
  /** Seconds between keep-alives, and the longest wait between a sensor's reports. */
  intervalSeconds?: number;
  faults?: Faults;
}

const FULL_BATTERY = { battery: 96, volts: 4.16 };
const FLAT_BATTERY = { battery: 4, volts: 3.34 };

/** Plays an ESPHome board over a real MQTT connection: the same topics, payloads, birth message, will and log. */
export class VirtualDevice {
  faults: Faults;
  /** Why it cannot connect. */
  problem?: string;
  /** It has woken and sent its first reports. */
  hasReported = false;
  private client?: MqttClient;
  private timers: NodeJS.Timeout[] = [];
  private sleepTimer?: NodeJS.Timeout;
  private wokeAt = 0;
  private contributions = 0;
  private readonly parts: VirtualParts;
  private readonly url: string;
  private readonly intervalSeconds: number;

  constructor(
    readonly plan: VirtualDevicePlan,
    { url, intervalSeconds = 10, faults = faultsSchema.parse({}) }: VirtualDeviceOptions,
  ) {
    this.parts = new VirtualParts(plan.subsystems);
    this.url = url;
    this.intervalSeconds = intervalSeconds;
    this.faults = faults;
    this.setFaults(faults);
  }

  get connected(): boolean {
    return this.client?.connected ?? false;
  }

  /** Also wakes it from deep sleep. */
  setFaults(faults: Faults): void {
    this.faults = faults;
    // Without a goodbye, so that the broker sends its will.
    if (faults.droppedOff) void this.disconnect()?.end(true);
    else if (!this.client) this.connect();
    else this.sendKeepAlive();
  }

  get inputs() {
    return this.parts.sensors.map(({ endpoint, reading }) => ({
      endpoint,
      kind: reading.kind === 'number' || reading.kind === 'binary' ? reading.kind : ('text' as const),
    }));
  }

  /** The reading stays at this value. There are no filters here for it to pass through. */
  setInput(endpoint: string, value: InputValue): void {
    this.parts.hold(endpoint, value);
    this.report(endpoint);
  }

  /** Switches an input on and off again, as a finger on a button does. */
  press(endpoint: string): void {
    for (const state of ['ON', 'OFF']) {
      this.parts.states.set(endpoint, state);
      this.report(endpoint);
    }
  }

  /** `quietly` leaves the status topic alone, for when a real board has taken over. */
  async stop({ quietly = false } = {}): Promise<void> {
    if (!quietly) this.publish(DEVICE_ENDPOINTS.simulation, 'ended', false);
    await this.leave(quietly);
  }

  private async leave(quietly = false): Promise<void> {
    if (!quietly) this.publish('status', 'offline');
    const client = this.disconnect();
    if (!client) return;
    const giveUp = setTimeout(() => client.stream.destroy(), 1000);
    await client.endAsync(!client.connected);
    clearTimeout(giveUp);
  }

  private connect(): void {
    const { name, password } = this.plan;
    clearTimeout(this.sleepTimer);
    const client = (this.client = connect(this.url, {
      clientId: simulatedClientId(name),
      username: name,
      password,
      keepalive: 15,
      resubscribe: false,
      queueQoSZero: false,
      reconnectOnConnackError: true,
      reconnectPeriod: 1000 + Math.random() * 2000,
      will: { topic: topicOf(name, DEVICE_ENDPOINTS.presence), payload: Buffer.from('offline'), retain: true, qos: 0 },
    }));
    client.on('error', (error) => (this.problem = messageOf(error) || codeOf(error)));
    client.on('message', (topic, payload) => this.obey(addressOf(topic).endpoint, payload.toString()));
    client.on('connect', () => {
      this.problem = undefined;
      const topics = new Set(
        this.plan.subsystems.flatMap(({ actions }) => actions.map(({ endpoint }) => topicOf(name, endpoint))),
      );
      if (topics.size > 0) client.subscribe([...topics], () => this.client === client && this.wake());
      else this.wake();
    });
  }

  private disconnect(): MqttClient | undefined {
    const { client } = this;
    this.client = undefined;
    this.stopTimers();
    return client;
  }

  private stopTimers(): void {
    this.timers.splice(0).forEach(clearInterval);
    clearTimeout(this.sleepTimer);
  }

  private wake(): void {
    this.stopTimers();
    this.hasReported = true;
    this.publish(DEVICE_ENDPOINTS.simulation, 'true', false);
    this.publish('status', 'online');
    this.publish('version', this.plan.version);
    this.log('I', 'app', `Simulated device ${this.plan.name}, configuration ${this.plan.version}`);
    for (const endpoint of this.parts.states.keys()) this.report(endpoint);
    this.sendKeepAlive();
    this.every(this.intervalSeconds, () => this.sendKeepAlive());
    for (const sensor of this.parts.sensors) {
      const seconds = Math.min(sensor.intervalSeconds ?? Infinity, this.intervalSeconds);
      this.every(seconds, () => this.parts.measure(sensor) && this.report(sensor.endpoint));
    }
    this.wokeAt = performance.now();
    this.planSleep();
  }

  private planSleep(): void {
    clearTimeout(this.sleepTimer);
    const { runSeconds = 0 } = this.sleepCycle() ?? {};
    const left = Math.max(0, this.wokeAt + runSeconds * 1000 - performance.now());
    if (runSeconds > 0) this.sleepTimer = setTimeout(() => this.sleep(), left);
  }

  private sleepCycle() {
    return sleepCycleOf(this.plan.subsystems, (endpoint) => this.parts.states.get(endpoint));
  }

  private sleep(): void {
    const cycle = this.sleepCycle();
    if (!cycle) return;
    this.log('I', 'deep_sleep', 'Beginning sleep');
    void this.leave();
    this.parts.restart();
    this.sleepTimer = setTimeout(() => this.connect(), Math.min(cycle.sleepSeconds * 1000, 2 ** 31 - 1));
  }

  private obey(endpoint: string, payload: string): void {
    this.log('D', 'mqtt', `Command on ${endpoint}: ${payload.slice(0, 200)}`);
    const wasKeptAwake = !this.sleepCycle();
    for (const changed of this.parts.command(endpoint, payload)) this.report(changed);
    if (wasKeptAwake && this.connected) this.planSleep();
    const isButton = (type: string, name: string) =>
      payload === 'PRESS' &&
      this.plan.subsystems.some(
        (part) =>
          part.type === type && part.actions.some((action) => action.name === name && action.endpoint === endpoint),
      );
    if (isButton('keep_alive', 'send')) this.sendKeepAlive();
    if (isButton('deep_sleep', 'sleep')) this.sleep();
  }

  private sendKeepAlive(): void {
    if (this.faults.missedKeepAlives) return;
    const { battery, volts } = this.faults.flatBattery ? FLAT_BATTERY : FULL_BATTERY;
    const keepAlive = {
      date: new Date().toISOString(),
      voltage: [Number((volts + (Math.random() - 0.5) / 50).toFixed(2))],
      contributions: (this.contributions += Math.round(Math.random())),
      fw_version: this.plan.version,
      battery,
      interval: this.intervalSeconds + (this.sleepCycle()?.sleepSeconds ?? 0),
    };
    this.publish('keepalive', JSON.stringify(keepAlive), false);
  }

  private every(seconds: number, work: () => unknown): void {
    this.timers.push(setInterval(work, seconds * 1000));
  }

  private report(endpoint: string): void {
    this.publish(endpoint, this.parts.states.get(endpoint)!);
  }

  private log(level: 'I' | 'D', tag: string, text: string): void {
    this.publish('debug', `\x1b[0;${level === 'I' ? 32 : 36}m[${level}][${tag}:000]: ${text}\x1b[0m`);
  }

  private publish(endpoint: string, payload: string, retain = true): void {
    if (this.client?.connected) this.client.publish(topicOf(this.plan.name, endpoint), payload, { retain });
  }
}
