import { definitionOf } from '@shared/entities/device';
import { readFile } from 'node:fs/promises';
import { Recorder } from '@shared/checks/recorder';
import type { Configuration } from '@shared/definitions/configuration';
import { rulesOf } from '@shared/definitions/rules/source';
import { AppError, messageOf } from '@shared/api/errors';
import { redactor } from '@shared/secrets/redactor';
import { textOfInput } from '@shared/twins/input-value';
import { twinTopic } from '@shared/twins/twin';
import type { Broker } from '../../broker/broker';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import { LogBuffer } from '../jobs';
import { KeptPrograms } from './kept-programs';
import { stampTwin } from './stamp-twin';
import { Twin } from './twin';
import { TwinBuildError, type TwinBuilder } from './twin-builder';

interface Dependencies {
  broker: Broker;
  builder: TwinBuilder;
  definitions: Definitions;
  devices: DevicesFeature;
}

const PUSH_GAP_MS = 100;

/** Where twins sign in. They speak plain MQTT, as generated firmware does. */
function brokerAddress({ localUrl }: Broker): { host: string; port: number } {
  const { protocol, hostname, port } = new URL(localUrl);
  if (protocol !== 'mqtt:')
    throw new AppError(409, 'twins_unavailable', `A twin needs an mqtt:// broker, not ${protocol}//.`);
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 1883) };
}

/** The twin that runs in place of one device, with its builds, its log, and the check that is recorded from it. */
export class DeviceTwin {
  readonly log = new LogBuffer();
  readonly twin: Twin;
  readonly programs: KeptPrograms;
  private readonly stopping = new AbortController();
  private loading?: { cancel: AbortController; ended: Promise<void> };
  private recording?: { recorder: Recorder; stop(): void };
  private pushTimer?: NodeJS.Timeout;
  private redactor = redactor;

  constructor(
    private readonly name: string,
    private readonly folder: string,
    private readonly dependencies: Dependencies,
  ) {
    const { broker, devices } = dependencies;
    const password = devices.devices.require(name).mqttPassword!;
    let address = brokerAddress(broker);
    this.programs = new KeptPrograms(folder);
    this.twin = new Twin({
      folder,
      broker() {
        if (broker.localUrl.startsWith('mqtt:')) address = brokerAddress(broker);
        return { ...address, username: name, password };
      },
      onLine: (line) => this.log.add(this.redactor.text(line)),
      onInput: (endpoint, value) => this.recording?.recorder.set(endpoint, textOfInput(value), performance.now()),
      onChange: () => this.push(),
    });
  }

  /** Builds the present configuration and starts it afresh. A failure of the build is the twin's, and is not thrown. */
  load(): void {
    const plan = this.plan();
    const [before, cancel] = [this.cancelLoading(), new AbortController()];
    this.twin.update({ state: 'building', failure: undefined });
    const ended = Promise.all([before, this.twin.stop()])
      .then(() => this.build(plan, cancel.signal))
      .then(({ path }) => this.twin.flash(path, cancel.signal))
      .catch((error: unknown) => {
        const failure = error instanceof TwinBuildError ? error.failure : { message: messageOf(error) };
        if (!cancel.signal.aborted) this.twin.update({ state: 'failed', failure });
      });
    this.loading = { cancel, ended };
  }

  /** Starts the firmware that it had when it last ran, whatever its configuration is now. */
  startAsItWas(): void {
    this.redactor = redactor.with(this.dependencies.devices.configurationOf(this.name).secretValues);
    this.twin.start();
  }

  /** The device's present configuration as an image for an update over the air. */
  async buildUpdate(signal: AbortSignal, onLine: (line: string) => void) {
    try {
      const { path, ...built } = await this.build(this.plan(), AbortSignal.any([signal, this.stopping.signal]), onLine);
      if (this.twin.view.state !== 'crashed') this.twin.update({ failure: undefined });
      return { ...built, image: await readFile(path) };
    } catch (error) {
      if (error instanceof TwinBuildError) this.twin.update({ failure: error.failure });
      throw error;
    }
  }

  /** Whether its program is built, so that it starts with no ESPHome. */
  async isBuilt(): Promise<boolean> {
    return (await this.dependencies.builder.found(this.plan().job)) !== undefined;
  }

  /** Where it takes an update, and the configuration with which `esphome upload` finds that. */
  async updateTarget(): Promise<{ port: number; configuration: Configuration }> {
    const { updatePort, view } = this.twin;
    if (view.manifest?.updatePort === null)
      throw new Error(
        'Its twin was started before OTA was enabled. Restart it once, as a board is flashed once by cable.',
      );
    if (!updatePort) throw new Error(`Its twin is ${view.state}, and takes no update.`);
    const { builder, devices } = this.dependencies;
    const configuration = await builder.configurationFor(devices.configurationOf(this.name), {
      uploadPort: updatePort,
    });
    return { port: updatePort, configuration };
  }

  record(isOn: boolean): void {
    this.recording?.stop();
    this.recording = undefined;
    const { manifest, inputs } = this.twin.view;
    if (!isOn || !manifest) return this.twin.update({ recording: undefined });
    const states = new Map<string, string>();
    const recorder = new Recorder(states);
    // A check starts on a new twin, whose inputs are at rest.
    for (const { endpoint, initial } of manifest.inputs)
      if (inputs[endpoint] !== initial)
        recorder.steps.push({ do: 'set', endpoint, value: textOfInput(inputs[endpoint]!) });
    const stop = this.dependencies.devices.link.listen(this.name, ({ type, endpoint, text, retained }) => {
      if (retained) return void states.set(endpoint, text);
      recorder.hear(endpoint, text.slice(0, 2000), performance.now(), type === 'command');
      this.push();
    });
    this.recording = { recorder, stop };
    this.twin.update({ recording: recorder.steps });
  }

  async stop(options?: { quietly: boolean }): Promise<void> {
    this.stopping.abort(new Error('Its twin was stopped.'));
    this.record(false);
    await this.cancelLoading();
    await this.twin.stop(options);
    clearTimeout(this.pushTimer);
    this.publish('');
  }

  private plan() {
    const { broker, builder, definitions, devices } = this.dependencies;
    const device = devices.devices.require(this.name);
    const definition = definitions.definitions.require(definitionOf(device));
    const stamping = devices.stamps.forTwin(device, brokerAddress(broker));
    const own = devices.deployments.issue(device, stamping?.stamp.fallback);
    const isShared = stamping && !stamping.ownBuild;
    const job = {
      definition,
      device: this.name,
      configuration: stamping?.configuration ?? own,
      isStamped: stamping !== undefined,
      ruleFiles: rulesOf(definitions.designNamed(definition.name)).files,
      folder: isShared ? builder.imageFolderOf(definition.name, stamping.configuration.version) : this.folder,
    };
    return { job, stamp: stamping?.stamp, secretValues: own.secretValues };
  }

  private async build(plan: ReturnType<typeof this.plan>, signal: AbortSignal, onLine?: (line: string) => void) {
    // The firmware that runs during an update may still log the secrets that it was built with.
    this.redactor = (onLine ? this.redactor : redactor).with(plan.secretValues);
    const built = await this.dependencies.builder.build({
      ...plan.job,
      signal,
      onLine: onLine ?? ((line) => this.log.add(line)),
    });
    const stamped = plan.stamp && (await stampTwin(built.path, plan.stamp, this.folder));
    return { ...built, ...stamped, stamp: plan.stamp };
  }

  private cancelLoading(): Promise<void> | undefined {
    this.loading?.cancel.abort();
    return this.loading?.ended;
  }

  private push(): void {
    if (this.stopping.signal.aborted) return;
    this.pushTimer ??= setTimeout(() => {
      this.pushTimer = undefined;
      this.publish(JSON.stringify(this.twin.view));
    }, PUSH_GAP_MS);
  }

  private publish(payload: string): void {
    this.dependencies.broker.bus.publish(twinTopic(this.name), payload).catch(() => {});
  }
}
