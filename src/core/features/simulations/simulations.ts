import { AppError } from '@shared/api/errors';
import { definitionOf } from '@shared/entities/device';
import { faultsSchema, type Faults, type Simulation, type VirtualDevicePlan } from '@shared/simulations/simulation';
import { describeFailure } from '@shared/twins/twin';
import type { VirtualDevice } from '@simulator/devices/virtual-device';
import type { Broker } from '../../broker/broker';
import { QueuePerKey } from '../../queue-per-key';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import type { DeviceTwin, Twins } from '../twins';

/** What runs in place of each device: a light virtual device or a twin, never both. */
export class Simulations {
  readonly virtualDevices = new Map<string, VirtualDevice>();
  readonly deviceTwins = new Map<string, DeviceTwin>();
  /** One device's starts and stops wait for each other, so that none is overtaken by an earlier one. */
  private readonly turns = new QueuePerKey();

  constructor(
    private readonly broker: Broker,
    private readonly devices: DevicesFeature,
    private readonly twins: Twins,
  ) {}

  has(name: string): boolean {
    return this.virtualDevices.has(name) || this.deviceTwins.has(name);
  }

  describe(name: string): Simulation {
    const device = this.virtualDevices.get(this.devices.devices.require(name).name);
    const twin = this.deviceTwins.get(name)?.twin.view;
    return {
      running: this.has(name),
      engine: twin ? 'firmware' : device && 'virtual',
      faults: device?.faults ?? faultsSchema.parse({}),
      problem: twin?.failure ? describeFailure(twin.failure) : device?.problem,
      twin,
    };
  }

  planOf(name: string): VirtualDevicePlan {
    this.refuseForRealBoard(name);
    return {
      name,
      password: this.devices.devices.require(name).mqttPassword!,
      version: this.devices.configurationOf(name).version,
      subsystems: this.devices.subsystemsOf(name),
    };
  }

  startVirtualDevice(name: string, options: { faults?: Faults; intervalSeconds?: number }): Promise<void> {
    return this.turns.add(name, async () => {
      const { VirtualDevice } = await import('@simulator/devices/virtual-device');
      await this.devices.resolved(name);
      const plan = this.planOf(name);
      await this.end(name);
      this.virtualDevices.set(name, new VirtualDevice(plan, { url: this.broker.localUrl, ...options }));
    });
  }

  /** Answers before the build ends. A twin that is there keeps its inputs and its switches. */
  startTwin(name: string, actor: Actor): Promise<void> {
    return this.turns.add(name, async () => {
      const twin = this.deviceTwins.get(name) ?? this.twins.twinFor(name);
      if (!(await twin.isBuilt())) await this.twins.requireTools();
      // Built or not, it runs the definition's code on this computer. An admin's twin does not end a kit's hold.
      if (!this.devices.isTrusted(name, actor)) await this.devices.requireTrust(name, actor);
      this.refuseForRealBoard(name);
      if (this.virtualDevices.has(name)) await this.end(name);
      this.deviceTwins.set(name, twin);
      // What ESPHome makes of a new text seldom changes its configuration, so the build does not wait for that.
      const { version } = this.devices.configurationOf(name);
      twin.load();
      await this.devices.resolved(name);
      if (this.devices.configurationOf(name).version !== version) twin.load();
    });
  }

  /** For a twin that was running when Wirebench stopped. It gives way to whatever has taken its place. */
  restartTwin(name: string): Promise<void> {
    return this.turns.add(name, async () => {
      if (this.has(name)) return;
      this.refuseForRealBoard(name);
      const twin = this.twins.twinFor(name);
      twin.startAsItWas();
      this.deviceTwins.set(name, twin);
    });
  }

  stop(name: string, options?: { quietly: boolean }): Promise<void> {
    return this.turns.add(name, () => this.end(name, options));
  }

  async stopAll(): Promise<void> {
    const names = [...this.virtualDevices.keys(), ...this.deviceTwins.keys(), ...this.turns.keys()];
    await Promise.all(names.map((name) => this.stop(name)));
  }

  private async end(name: string, options?: { quietly: boolean }): Promise<void> {
    const running = this.virtualDevices.get(name) ?? this.deviceTwins.get(name);
    if (!running) return;
    this.virtualDevices.delete(name);
    this.deviceTwins.delete(name);
    await running.stop(options);
    // One that is asleep or has dropped off cannot say so itself.
    this.devices.endSimulation(name);
  }

  private refuseForRealBoard(name: string): void {
    definitionOf(this.devices.devices.require(name));
    const { simulated } = this.devices.stateOf(name);
    if (!this.devices.isConnected(name) || simulated || this.has(name)) return;
    const message = `The real ${name} is online. Simulate another device made from its definition.`;
    throw new AppError(409, 'device_online', message);
  }
}
