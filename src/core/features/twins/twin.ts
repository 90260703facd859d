import { spawn, type ChildProcess } from 'node:child_process';
import { rmSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { AppError, messageOf } from '@shared/api/errors';
import { simulatedClientId } from '@shared/simulations/simulation';
import { inputValueOf } from '@shared/twins/input-value';
import type { InputValue, TwinManifest, TwinView } from '@shared/twins/twin';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { topicOf } from '@shared/links/mqtt-topics';

export interface TwinOptions {
  /** Its program and its stored values go here. */
  folder: string;
  /** Asked at each start, since the broker can move. */
  broker(): { host: string; port: number; username: string; password: string };
  onLine(line: string): void;
  onInput?(endpoint: string, value: InputValue): void;
  onChange(): void;
}

/** One line of what the program tells; see `resources/esphome/wirebench_twin/world.h`. */
interface Told {
  booted?: TwinManifest;
  outputs?: TwinView['outputs'];
  /** Since it last said so. */
  ran?: TwinView['ran'];
  ports?: Record<string, number>;
  applied?: true;
  /** For so many milliseconds, or until a pin wakes it. */
  sleeping?: number | null;
  restarting?: null;
}

/** In its folder. An update over the air replaces it. */
export const PROGRAM_FILE = 'program';

/** About what a board takes, and it keeps a loop of restarts from taking the computer. */
const RESTART_MS = 300;
/** For its goodbye and its stored values, and for taking in an input. */
const PATIENCE_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const CRASHES: Partial<Record<NodeJS.Signals, string>> = {
  SIGSEGV: 'It used memory that is not its own, such as through a null pointer.',
  SIGABRT: 'It aborted.',
  SIGFPE: 'It divided by zero.',
  SIGXCPU: 'Its main loop was stuck for 5 seconds, after which the watchdog resets a board.',
};

/** A board played by a program: its power, its sleep, and the world around its pins. */
export class Twin {
  readonly view: TwinView = { state: 'building', power: true, network: true, inputs: {}, outputs: {}, ran: {} };
  /** The ports that it got, by those that a board would have. */
  private ports: Record<string, number> = {};
  private running?: { child: ChildProcess; line: Duplex; ended: Promise<unknown>; waiting: (() => void)[] };
  private timer?: NodeJS.Timeout;
  private hasProgram = false;
  private clockSetAt = Date.now();

  constructor(private readonly options: TwinOptions) {}

  get updatePort(): number | undefined {
    return this.ports[String(this.view.manifest?.updatePort)];
  }

  /** As a cable would: the program is replaced, and stored values stay. */
  async flash(built: string, signal: AbortSignal): Promise<void> {
    await this.halt('SIGTERM');
    const program = join(this.options.folder, PROGRAM_FILE);
    await mkdir(this.options.folder, { recursive: true, mode: 0o700 });
    await rm(program, { force: true });
    await copyFile(built, program);
    signal.throwIfAborted();
    this.start();
  }

  /** With the program that its folder has. */
  start(): void {
    this.hasProgram = true;
    this.view.ran = {};
    if (this.view.power) this.boot('power on');
    else this.update({ state: 'off' });
  }

  /** Resolves once the firmware has seen it. */
  async setInput(endpoint: string, given: InputValue): Promise<void> {
    const { manifest, inputs, state } = this.view;
    if (!manifest) throw new AppError(409, 'twin_not_started', 'Its firmware has not started yet.');
    const value = inputValueOf(manifest.inputs, endpoint, given);
    const now = { ...inputs, [endpoint]: value };
    if (endpoint === 'clock') this.clockSetAt = Date.now();
    this.options.onInput?.(endpoint, value);
    this.update({ inputs: now });
    const wakes = (levels: TwinManifest['wakesOn'][number]) =>
      endpoint in levels &&
      Object.entries(levels).every(([at, level]) => (level === null ? value !== inputs[at] : now[at] === level));
    if (state === 'asleep' && manifest.wakesOn.some(wakes)) this.boot('deep sleep', 'pin');
    else await this.tell({ endpoint, value });
  }

  async setNetwork(network: boolean): Promise<void> {
    this.update({ network });
    await this.tell({ network });
  }

  /** A cut gives the firmware no time to save anything. */
  async setPower(power: boolean): Promise<void> {
    if (power === this.view.power) return;
    this.update({ power });
    if (!this.hasProgram) return;
    await this.halt('SIGKILL');
    if (!this.hasProgram) return;
    if (this.view.manifest?.keepsValuesWithoutPower === false)
      rmSync(this.storedFolder, { recursive: true, force: true });
    if (this.view.power) this.boot('power on');
    else this.update({ state: 'off' });
  }

  /** Ends a deep sleep early, or starts it again after a crash. */
  wake(): void {
    if (this.view.state === 'asleep') this.boot('deep sleep', 'timer');
    else if (this.view.state === 'crashed') this.boot('crash');
  }

  /** `quietly` leaves the status topic alone, for when a real board has taken over. */
  stop({ quietly = false } = {}): Promise<void> {
    this.hasProgram = false;
    if (quietly) this.running?.line.write(`${JSON.stringify({ quiet: true })}\n`);
    return this.halt(quietly ? undefined : 'SIGTERM');
  }

  update(changes: Partial<TwinView>): void {
    Object.assign(this.view, changes);
    this.options.onChange();
  }

  private get storedFolder(): string {
    return join(this.options.folder, 'stored');
  }

  private spawnProgram(): ChildProcess | undefined {
    const { folder } = this.options;
    const refused = (error: unknown) =>
      this.update({ state: 'crashed', failure: { message: `The firmware could not be started: ${messageOf(error)}` } });
    // Node throws some refusals, and emits the others.
    try {
      // In a group of its own, so that Ctrl+C reaches Wirebench alone. It ends by itself when its line closes.
      const child = spawn(join(folder, PROGRAM_FILE), [], {
        cwd: folder,
        env: { ESPHOME_PREFDIR: this.storedFolder },
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
        detached: true,
      }).on('error', refused);
      return child.pid === undefined ? undefined : child;
    } catch (error) {
      return void refused(error);
    }
  }

  private boot(resetReason: 'power on' | 'restart' | 'crash' | 'deep sleep', wokenBy?: 'timer' | 'pin'): void {
    clearTimeout(this.timer);
    if (this.running || !this.hasProgram) return;
    const child = this.spawnProgram();
    if (!child) return;
    const ended = new Promise((resolve) => child.once('close', resolve));
    const running = (this.running = { child, line: child.stdio[3] as Duplex, ended, waiting: [] as (() => void)[] });
    let last: Told = {};
    running.line.on('error', () => {});
    for (const input of [child.stdout!, child.stderr!])
      createInterface({ input }).on('line', (line) => this.options.onLine(stripVTControlCharacters(line)));
    createInterface({ input: running.line })
      .on('error', () => {})
      .on('line', (line) => {
        try {
          last = JSON.parse(line) as Told;
        } catch {
          // A crash cut the line short.
          return;
        }
        if (last.applied) running.waiting.shift()?.();
        else if (this.running === running) this.hear(last);
      });
    child.once('close', (code, signal) => {
      for (const resolve of running.waiting) resolve();
      if (this.running !== running) return;
      this.release();
      this.afterEnd(last, CRASHES[signal!] ?? `It ended with ${signal ?? `exit code ${code}`}.`);
    });

    const { username, ...address } = this.options.broker();
    const signIn = {
      username,
      clientId: simulatedClientId(username),
      simulatedTopic: topicOf(username, DEVICE_ENDPOINTS.simulation),
    };
    const { inputs, network } = this.view;
    const clockSetSecondsAgo = Math.ceil((Date.now() - this.clockSetAt) / 1000);
    const world = { inputs, clockSetSecondsAgo, network, wokenBy, resetReason, broker: { ...address, ...signIn } };
    running.line.write(`${JSON.stringify(world)}\n`);
    this.update({ state: 'running', ...(this.view.state !== 'running' && !wokenBy && { failure: undefined }) });
  }

  private hear({ booted: manifest, outputs, ports, ran }: Told): void {
    if (ran) {
      const totals = Object.entries(ran).map(([key, count]) => [key, count + (this.view.ran[key] ?? 0)]);
      this.update({ ran: { ...this.view.ran, ...Object.fromEntries(totals) } });
    }
    Object.assign(this.ports, ports);
    if (outputs) this.update({ outputs: { ...this.view.outputs, ...outputs } });
    if (!manifest) return;
    const { inputs } = this.view;
    const values = manifest.inputs.map(({ endpoint, initial }) => [
      endpoint,
      endpoint in inputs ? inputs[endpoint] : initial,
    ]);
    this.update({ manifest, inputs: Object.fromEntries(values) });
  }

  private afterEnd({ sleeping, restarting }: Told, cause: string): void {
    if (restarting !== undefined) this.timer = setTimeout(() => this.boot('restart'), RESTART_MS);
    else if (sleeping === undefined)
      this.update({ state: 'crashed', failure: { message: `The firmware crashed. ${cause}` } });
    else {
      const delay = Math.max(RESTART_MS, Math.min(sleeping ?? Infinity, LONGEST_TIMER_MS));
      if (sleeping !== null) this.timer = setTimeout(() => this.boot('deep sleep', 'timer'), delay);
      this.update({ state: 'asleep' });
    }
  }

  private async tell(message: object): Promise<void> {
    const { running } = this;
    if (!running) return;
    running.line.write(`${JSON.stringify(message)}\n`);
    await new Promise<void>((resolve) => {
      running.waiting.push(resolve);
      setTimeout(resolve, PATIENCE_MS).unref();
    });
  }

  private release() {
    const { running } = this;
    clearTimeout(this.timer);
    this.running = undefined;
    this.ports = {};
    this.update({ outputs: {} });
    return running;
  }

  private async halt(signal?: NodeJS.Signals): Promise<void> {
    const running = this.release();
    if (!running) return;
    if (signal) running.child.kill(signal);
    const timer = setTimeout(() => running.child.kill('SIGKILL'), PATIENCE_MS);
    await running.ended;
    clearTimeout(timer);
  }
}
