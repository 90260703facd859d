import { setImmediate } from 'node:timers/promises';
import PQueue from 'p-queue';
import { messageOf } from '@shared/api/errors';
import type { Design } from '@shared/definitions/design';
import { keepsIdentity } from '@shared/definitions/import/kept-identity';
import type { Subsystem } from '@shared/definitions/subsystem';
import { DEFAULT_SUBSTITUTIONS } from '@shared/entities/device';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { withUsualTopics } from '@shared/profile/own-topics';
import type { ProfileStatus, StoredProfile } from '@shared/profile/profile';
import { dependsOnDeviceName, withEntities } from '@shared/profile/subsystems';
import type { Table } from '../../store/table';
import { BuildError, type Esphome } from '../esphome';
import type { Consents } from './consents';
import type { Library } from './library';
import { Resolvable, type Settings } from './resolvable';

const DEFAULTS: Settings = { substitutions: DEFAULT_SUBSTITUTIONS, modes: [] };
const READY: ProfileStatus = { state: 'ready' };
const HELD: ProfileStatus = {
  state: 'needs-consent',
  message: 'It came in a kit. To list what it can do, ESPHome must run the components that it names on this computer.',
};
const DOWNLOADS: ProfileStatus = {
  state: 'needs-consent',
  message: 'To list what it can do, ESPHome must download the packages or components that it names, and run them.',
};

const OFFLINE = 'It needs a remote package or component, which could not be fetched.';

interface Attempt {
  definition: string;
  settings: Settings;
  status: ProfileStatus;
  isWaiting: boolean;
  ended?: Promise<void>;
}

/** What each definition can read and do. ESPHome is asked in the background, and its answers are kept by content. */
export class Profiles {
  private resolvables = new WeakMap<DeviceDefinition, Resolvable>();
  /** The lists of subsystems that devices share, by the profile's key. */
  private readonly shared = new Map<string, Subsystem[]>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly queue = new PQueue({ concurrency: 1 });
  /** For those that fetch from elsewhere, which can take minutes to fail and must hold up no other. */
  private readonly downloads = new PQueue({ concurrency: 1 });
  private readonly stopping = new AbortController();
  private readonly listeners = new Set<(definition: string) => void>();

  constructor(
    /** Otherwise nothing is resolved unless it is waited for. */
    private readonly inBackground: boolean,
    private readonly table: Table<StoredProfile>,
    private readonly library: Library,
    readonly consents: Consents,
    private readonly esphome: Pick<Esphome, 'describeLocal' | 'resolve'>,
  ) {}

  /** A definition's subsystems, or how far they are known, may have changed. */
  onChange(listener: (definition: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For when a definition has changed or, with no name, a board or a core. */
  invalidate(name?: string): void {
    if (name === undefined) this.resolvables = new WeakMap();
    for (const [key, { definition, status }] of this.attempts)
      if (definition === (name ?? definition) && status.state !== 'resolving') this.attempts.delete(key);
    this.shared.clear();
  }

  /** Once the save that asks for it has been answered. */
  resolveSoon(name: string): void {
    if (!this.inBackground) return;
    const start = async () => void (this.isResolvable(name) && this.attempt(name, DEFAULTS));
    // It has no configuration, which those who ask for its subsystems are told.
    this.queue.add(() => setImmediate().then(start)).catch(() => {});
  }

  /** With what ESPHome made of this very text, if that is known. */
  designOf(name: string): Design {
    const resolvable = this.resolvableOf(name);
    return { ...resolvable.design, profile: this.table.get(resolvable.keyFor(DEFAULTS))?.profile };
  }

  substitutionNamesOf(name: string): Set<string> {
    return this.resolvableOf(name).substitutionNames;
  }

  /** The best that is known now: for these settings, else for the defaults, else for an earlier text. */
  subsystemsOf(name: string, device: string, settings = DEFAULTS): Subsystem[] {
    const resolvable = this.resolvableOf(name);
    if (!resolvable.content) return resolvable.parts;
    if (this.inBackground && this.isResolvable(name)) this.attempt(name, DEFAULTS);
    const stored =
      this.table.get(resolvable.keyFor(settings)) ??
      this.table.get(resolvable.keyFor(DEFAULTS)) ??
      this.storedFor([name]).at(-1);
    const { parts, expected, content } = resolvable;
    if (!stored) return withEntities(parts, undefined, device, expected);
    const profileOf = ({ profile }: StoredProfile) =>
      keepsIdentity(resolvable.design) ? withUsualTopics(profile, resolvable.design) : profile;
    const subsystems =
      this.shared.get(stored.id) ??
      withEntities(parts, profileOf(stored), device, stored.content === content ? undefined : expected);
    if (!dependsOnDeviceName(stored.profile)) this.shared.set(stored.id, subsystems);
    return subsystems;
  }

  /** Has it resolved if it is not, ahead of background work, and waits for that up to `seconds`. */
  async resolved(name: string, settings = DEFAULTS, seconds = 30): Promise<ProfileStatus> {
    const resolvable = this.resolvableOf(name);
    const key = resolvable.keyFor(settings);
    if (this.isResolvable(name) && !this.table.get(key)) {
      // ESPHome may have been installed since.
      if (this.attempts.get(key)?.status.state === 'no-esphome') this.attempts.delete(key);
      const ended = [DEFAULTS, settings].map((each) => this.attempt(name, each, 1).ended);
      let timer: NodeJS.Timeout | undefined;
      await Promise.race([Promise.all(ended), new Promise((resolve) => (timer = setTimeout(resolve, seconds * 1000)))]);
      clearTimeout(timer);
    }
    return this.statusOf(name, settings);
  }

  /** As it stands now. */
  statusOf(name: string, settings = DEFAULTS): ProfileStatus {
    const key = this.resolvableOf(name).keyFor(settings);
    const message = this.library.definitions.get(name)?.linked?.problem;
    if (message) return { state: 'refused', message };
    if (!this.resolvableOf(name).content || this.table.get(key)) return READY;
    return this.attempts.get(key)?.status ?? { state: 'resolving' };
  }

  /** An admin's consent, and a new try whatever came of the last. Without `settings`, to all that were asked about. */
  async agree(name: string, settings?: Settings): Promise<void> {
    const asked = [...this.attempts.values()].flatMap((each) => (each.definition === name ? each.settings : []));
    await this.consents.agree(this.library.definitions.require(name).name, settings ? [settings] : asked);
    this.invalidate(name);
  }

  /** If ESPHome has refused it, or was not there. */
  tryAgain(name: string): void {
    if (['ready', 'resolving'].includes(this.statusOf(name).state)) return;
    this.invalidate(name);
    this.resolveSoon(name);
  }

  storedFor(names: string[]): StoredProfile[] {
    return [...this.table.values()].filter(({ definition }) => names.includes(definition));
  }

  /** Those of a kit. They never replace what was resolved here. */
  async admit(profiles: StoredProfile[]): Promise<void> {
    await this.table.commit((draft) => ({ put: profiles.filter(({ id }) => !draft.get(id)) }));
    for (const name of new Set(profiles.map(({ definition }) => definition))) this.announce(name);
  }

  /** A profile can hold an alarm's code, which should not outlive the definition. */
  async forget(name: string): Promise<void> {
    await this.table.commit(() => ({ drop: this.storedFor([name]).map(({ id }) => id) }));
    await this.consents.forget(name);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.queue.onIdle();
    await this.downloads.onIdle();
  }

  private isResolvable(name: string): boolean {
    return !this.library.definitions.get(name)?.linked?.problem && this.resolvableOf(name).content !== undefined;
  }

  private resolvableOf(name: string): Resolvable {
    const definition = this.library.definitions.require(name);
    if (!this.resolvables.has(definition))
      this.resolvables.set(definition, new Resolvable(this.library.designFor(definition)));
    return this.resolvables.get(definition)!;
  }

  private attempt(name: string, settings: Settings, priority = 0): Attempt {
    const resolvable = this.resolvableOf(name);
    const key = resolvable.keyFor(settings);
    const known = this.attempts.get(key);
    if (known?.isWaiting && priority > 0) this.queue.setPriority(key, priority);
    if (known) return known;
    const ask = (mayDownload: boolean) => this.resolve(resolvable, settings, mayDownload).catch(statusOfFailure);
    const work = async (): Promise<void> => {
      const start = () => ((attempt.isWaiting = false), ask(false));
      let status = await this.queue.add(start, { priority, id: key });
      const isAgreed = this.library.definitions.get(name)?.linked || this.consents.isAgreed(name);
      if (status === DOWNLOADS && isAgreed) status = await this.downloads.add(() => ask(true));
      if (!status) return void this.attempts.delete(key);
      attempt.status = status;
      // Pages ask again when they hear of a change, and asking tries again, so this one is not told.
      if (status.state !== 'no-esphome') this.announce(name);
    };
    const attempt: Attempt = { definition: name, settings, status: { state: 'resolving' }, isWaiting: true };
    this.attempts.set(key, attempt);
    attempt.ended = work();
    return attempt;
  }

  /** Nothing if the definition has changed or gone meanwhile. */
  private async resolve(
    resolvable: Resolvable,
    settings: Settings,
    mayDownload: boolean,
  ): Promise<ProfileStatus | undefined> {
    const { name } = resolvable.design;
    const { signal } = this.stopping;
    const isCurrent = () =>
      !signal.aborted && this.library.definitions.get(name) && this.resolvableOf(name).content === resolvable.content;
    if (!isCurrent()) return undefined;
    const [id, { version }] = [resolvable.keyFor(settings), await this.esphome.describeLocal()];
    if (this.table.get(id)?.profile.esphome === version) return READY;
    if (this.consents.isHeld(this.library.definitions.require(name), settings)) return HELD;
    const answer = await this.esphome.resolve(resolvable.configuration(), resolvable.substitutionsFor(settings), {
      mayDownload,
      signal,
    });
    if (!isCurrent()) return undefined;
    if ('needsDownload' in answer) return DOWNLOADS;
    if ('refusal' in answer) {
      const lead = mayDownload && /\bgit\b|clon|fatal:|unable to access/i.test(answer.refusal) ? `${OFFLINE}\n` : '';
      return { state: 'refused', message: lead + answer.refusal };
    }
    const earlier = this.storedFor([name]).filter(({ content }) => content !== resolvable.content);
    await this.table.commit(() => ({
      drop: earlier.map((stored) => stored.id),
      put: [{ id, definition: name, content: resolvable.content!, profile: answer.profile }],
    }));
    return READY;
  }

  private announce(name: string): void {
    this.shared.clear();
    for (const listener of this.listeners) listener(name);
  }
}

const statusOfFailure = (error: unknown): ProfileStatus =>
  error instanceof BuildError
    ? { state: 'no-esphome', message: `${error.message} ${error.failure.hint ?? ''}`.trim() }
    : { state: 'refused', message: messageOf(error) };
