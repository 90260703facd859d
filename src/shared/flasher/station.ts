import { messageOf } from '../api/errors';
import { JobReporter, newJobId } from '../jobs/report';
import type { BenchApi } from './bench-api';
import type { Codecs } from './codecs';
import { cancelled, failureOf, FlashError, jobEndOf } from './flash-error';
import { SentPasswords } from './improv/sent-passwords';
import { ImprovSession } from './improv/session';
import type { Port } from './port';
import { SerialMonitor } from './serial-monitor';
import type { FlashRequest, PortJob, StationEvent, StationRequest, StationView } from './station-contract';
import { factsOf, runBackup, runErase, runFlash, type JobContext } from './station-job';

export interface StationHost {
  /** The ports that are there now. A source that fails hides no other's ports. */
  portSources: (() => Promise<Port[]>)[];
  codecs: Codecs;
  emit(event: StationEvent): void;
  /** Resolves when one of the core's jobs has ended, such as a build that a flash waits for. */
  untilJobEnds(id: string, signal: AbortSignal): Promise<unknown>;
}

interface Work {
  cancelling: AbortController;
  reporter: JobReporter;
  ended: Promise<void>;
  answer?(proceed: boolean): void;
  name?(name: string): void;
}

/** Owns the ports of one computer: it runs a job on each, and lends a port to Improv or the monitor between jobs. */
export class Station {
  private readonly jobs = new Map<string, PortJob>();
  private readonly working = new Map<string, Work>();
  private readonly monitors = new Map<string, SerialMonitor>();
  private readonly sessions = new Map<string, ImprovSession>();
  private readonly passwords = new SentPasswords();
  private ports: Port[] = [];
  private problem?: string;

  constructor(private readonly host: StationHost) {}

  /** A job is only started here; its progress and its end arrive as events. */
  async handle(request: StationRequest, api: BenchApi): Promise<StationView> {
    if (request.type === 'look') await this.look();
    else if (request.type === 'flash') this.start(request, api, (context) => runFlash(request, context));
    else if (request.type === 'back-up') this.start(request, api, runBackup);
    else if (request.type === 'erase') this.start(request, api, runErase);
    else if (request.type === 'answer') this.working.get(request.port)?.answer?.(request.proceed);
    else if (request.type === 'name') this.working.get(request.port)?.name?.(request.name);
    else if (request.type === 'cancel') this.working.get(request.port)?.cancelling.abort();
    else if (request.type === 'reset') await this.monitors.get(request.port)?.reset();
    else if (request.type === 'improv') this.startImprov(request.port);
    else if (request.type === 'improv-scan') void this.sessions.get(request.port)?.scan();
    else if (request.type === 'improv-join') void this.sessions.get(request.port)?.join(request.network);
    else if (request.type === 'end-improv') await this.sessions.get(request.port)?.close();
    else await this.setMonitor(request.port, request.type === 'monitor' ? request.baudRate : undefined);
    return {
      ports: this.ports.map(({ info }) => info),
      jobs: Array.from(this.jobs.values(), (job) => ({ ...job })),
      problem: this.problem,
    };
  }

  /** The jobs that have not ended. */
  get underWay(): PortJob[] {
    return [...this.jobs.values()].filter(({ port }) => this.working.has(port));
  }

  /** Ends what only a page can use: monitors and conversations by Improv. */
  async releasePorts(): Promise<void> {
    await Promise.all([
      ...[...this.monitors.keys()].map((path) => this.setMonitor(path)),
      ...[...this.sessions.values()].map((session) => session.close()),
    ]);
  }

  /** For a page that is closing, and has no time to end its jobs. */
  abandon(): void {
    for (const { reporter } of this.working.values()) reporter.abandon();
  }

  async close(): Promise<void> {
    await this.releasePorts();
    const works = [...this.working.values()];
    for (const { cancelling } of works) cancelling.abort();
    await Promise.all(works.map(({ ended }) => ended));
  }

  private async look(): Promise<void> {
    const lists = await Promise.allSettled(this.host.portSources.map((source) => source()));
    const found = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
    this.ports = found.filter((port) => port === found.find(({ info }) => info.path === port.info.path));
    const failed = lists.find((list) => list.status === 'rejected');
    this.problem = failed && `Ports could not be listed: ${messageOf(failed.reason)}`;
    // What happened to one board says nothing of the next on that port.
    for (const path of this.jobs.keys()) if (!this.working.has(path) && !this.known(path)) this.jobs.delete(path);
  }

  private known(path: string): Port | undefined {
    return this.ports.find(({ info }) => info.path === path);
  }

  /** Only a listed port is ever opened, so a page cannot name any other file or host. */
  private async findPort(path: string): Promise<Port> {
    await this.look();
    const port = this.known(path);
    if (!port) throw new FlashError('failed_initialize', `Could not open ${path}.`, 'Is the board plugged in?');
    return port;
  }

  private async setMonitor(path: string, baudRate?: number): Promise<void> {
    const previous = this.monitors.get(path);
    const next = baudRate
      ? new SerialMonitor(path, baudRate, (at) => this.findPort(at), this.host.emit, this.passwords.stream())
      : undefined;
    if (next) this.monitors.set(path, next);
    else this.monitors.delete(path);
    await previous?.close();
    if (this.monitors.get(path) !== next) return;
    if (this.working.has(path)) await next?.pause();
    else await (this.sessions.has(path) ? next?.pause('lent') : next?.open());
  }

  private requireNoJob(path: string): void {
    if (this.working.has(path)) throw new Error(`${path} is busy. Wait for its flash to end, or cancel it.`);
  }

  private startImprov(path: string): void {
    this.requireNoJob(path);
    const previous = this.sessions.get(path);
    const session = new ImprovSession({
      passwords: this.passwords,
      show: (status) => this.host.emit({ type: 'improv', port: path, status }),
      takePort: async () => {
        await previous?.close();
        await this.monitors.get(path)?.pause('lent');
        return this.findPort(path);
      },
    });
    this.sessions.set(path, session);
    void session.ended.then(() => {
      if (this.sessions.get(path) !== session) return;
      this.sessions.delete(path);
      if (!this.working.has(path)) void this.monitors.get(path)?.open(true);
    });
  }

  private start(
    { type: kind, port: path, device, firmware, batch }: { type: PortJob['kind'] } & Omit<FlashRequest, 'type'>,
    api: BenchApi,
    run: (context: JobContext) => Promise<Partial<PortJob>>,
  ): void {
    this.requireNoJob(path);
    const id = newJobId();
    const job: PortJob = { id, port: path, kind, device, firmware, batch, state: 'initializing', message: 'Starting' };
    const cancelling = new AbortController();
    const data = { ...factsOf(job), action: kind, logged: kind !== 'back-up' };
    const reporter = new JobReporter({ id, kind: 'flash', data }, api.sendReport, () => cancelling.abort());
    const show = (change: Partial<PortJob>) => this.host.emit({ type: 'job', job: { ...Object.assign(job, change) } });
    const update = (change: Partial<PortJob>) => {
      // An unplug ends the job while its build or its question may still be under way.
      if (this.working.get(path) !== work) return;
      show(change);
      const message = job.owner ? `Asking whether to overwrite the board of ${job.owner}` : job.message;
      reporter.progress({ message, percent: job.percent, data: factsOf(job) });
    };
    const work: Work = { cancelling, reporter, ended: Promise.resolve() };
    this.working.set(path, work);
    this.jobs.set(path, job);
    show({});

    work.ended = run({
      api,
      job,
      update,
      reporter,
      untilJobEnds: (other) => this.host.untilJobEnds(other, cancelling.signal),
      codecs: this.host.codecs,
      signal: cancelling.signal,
      takePort: async () => {
        await this.sessions.get(path)?.close(failureOf(cancelled('The flasher has taken the port.')));
        await this.monitors.get(path)?.pause();
        return this.findPort(path);
      },
      confirm: (owner) =>
        new Promise<boolean>((resolve) => {
          work.answer = resolve;
          update({ owner });
        }).finally(() => update({ owner: undefined })),
      askName: (problem) =>
        new Promise<string>((resolve) => {
          work.name = resolve;
          update({ asksName: { problem }, message: 'Waiting for its name' });
        }).finally(() => update({ asksName: undefined })),
    }).then(async (end) => {
      await reporter.end(...jobEndOf(end.failure ?? end.message ?? ''));
      this.working.delete(path);
      show({ ...end, owner: undefined, asksName: undefined, building: undefined });
      if (!this.sessions.has(path)) void this.monitors.get(path)?.open(true);
    });
  }
}
