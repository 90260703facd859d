import PQueue from 'p-queue';
import { AppError, badRequest, codeOf, messageOf } from '@shared/api/errors';
import { referencesOf } from '@shared/definitions/import/needs';
import type { Secrets } from '@shared/definitions/secrets';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Folder } from '@shared/entities/folder';
import { sameValue } from '@shared/values';
import { SYSTEM, type Actor } from '../../store/record-source';
import type { Definitions } from '../definitions';
import { findConfigurations } from './find-configurations';
import { applyEdits, mergedEdit, secretEdits, type FileEdit } from './folder-edits';
import type { FolderReader } from './folder-reader';
import { FolderWatch } from './folder-watch';
import { fromFolder, gather, type Gathered } from './gather';
import { linkedDefinition, type LinkedDefinition } from './linked-definition';
import type { Linking } from './linking';
import { SecretFiles } from './secret-files';

interface Dependencies {
  definitions: Definitions;
  linking: Linking;
  isWatched: boolean;
  onNews(): void;
}

export function whyUnreadable(root: string, error: unknown): string {
  if (error instanceof AppError) return error.message;
  if (codeOf(error) === 'ENOTDIR') return `${root} is a file. Give the folder that holds it.`;
  return codeOf(error) === 'ENOENT'
    ? `There is no folder at ${root}.`
    : `${root} cannot be read: ${codeOf(error) ?? messageOf(error)}`;
}

const changedIn = <T>(after: Record<string, T> = {}, before: Record<string, T> = {}) =>
  Object.entries(after).filter(([name, value]) => !sameValue(value, before[name]));

/** One folder while Wirebench runs. Reading it and writing to it take turns. */
export class LinkedFolder {
  /** As it was last read. */
  found: Gathered[] = [];
  isRead = false;
  problem?: string;
  private isInStep = false;
  private isStopped = false;
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly watch?: FolderWatch;

  constructor(
    readonly record: Folder,
    readonly reader: FolderReader,
    private readonly dependencies: Dependencies,
  ) {
    // One look waits at most, however long a share takes to answer.
    const look = () => void (this.turns.size === 0 && this.sync());
    if (dependencies.isWatched) this.watch = new FolderWatch(look, (path) => reader.distrust(path));
  }

  /** Brings the definitions in step with the files. A failure is kept as `problem`. */
  sync(actor = SYSTEM): Promise<void> {
    return this.turns.add(() => this.read(actor));
  }

  /** For when something other than the files has changed. */
  syncSoon(): void {
    this.isInStep = false;
    this.watch?.soon();
  }

  /** Gives what each file then holds. */
  edit(edits: () => FileEdit[], actor: Actor): Promise<string[]> {
    return this.turns.add(async () => {
      await this.requirePresent();
      const contents = await applyEdits(this.reader, edits());
      await this.read(actor);
      return contents;
    });
  }

  supply(secrets: Secrets, actor: Actor): Promise<unknown> {
    const placesOf = (name: string) =>
      this.found.flatMap(({ missingSecrets, secretPlaces }) =>
        missingSecrets.includes(name) ? secretPlaces.get(name)! : [],
      );
    return this.edit(() => {
      const unwanted = Object.keys(secrets).find((name) => placesOf(name).length === 0);
      if (unwanted)
        throw badRequest(`No configuration lacks the secret "${unwanted}". Change one in its secrets.yaml.`);
      return secretEdits(secrets, placesOf);
    }, actor);
  }

  /** Writes an edit of a definition into its files, and gives the definition as they then make it. */
  write(before: LinkedDefinition, after: DeviceDefinition): Promise<DeviceDefinition> {
    const { definitions, linking } = this.dependencies;
    const { linked, name } = before;
    const { config, yaml = '' } = after;
    if (!config?.imported || (!yaml.trim() && yaml !== before.yaml))
      throw badRequest(
        `${name} is the file ${linked.path} of a linked folder. Duplicate it to make something else of it.`,
      );
    const [files, secrets] = [
      changedIn(config.files, before.config?.files),
      changedIn(config.secrets, before.config?.secrets),
    ];
    if (yaml === before.yaml && files.length + secrets.length === 0) {
      const stored = definitions.definitions.require(name).config!;
      return Promise.resolve({ ...after, config: { ...stored, components: config.components }, linked });
    }
    const read = () => (this.reader.beginPass(), gather(this.reader, new SecretFiles(this.reader), linked.path));
    return this.turns.add(async () => {
      // The others that read these files follow in the next turn.
      this.syncSoon();
      await this.requirePresent();
      const { includes, mentions, secretUses } = referencesOf({ yaml, files: config.files ?? {} });
      for (const [path] of files) {
        const isNamed =
          [...includes, ...mentions].includes(path) && (await this.reader.isInside(fromFolder(linked.path, path)));
        if (!isNamed && before.config?.files?.[path] === undefined)
          throw badRequest(`${path} is not a file of the folder that the configuration names.`);
      }
      const [secretFiles, places] = [new SecretFiles(this.reader), new Map<string, string>()];
      for (const { name: secret, path } of [...secrets.map(([each]) => ({ name: each, path: '' })), ...secretUses]) {
        const { values, target } = await secretFiles.usedBy(
          path ? fromFolder(linked.path, path) : linked.path,
          linked.path,
        );
        const written = values.get(secret);
        const isEdited = secrets.some(([each, value]) => each === secret && !sameValue(value, written?.value));
        if (isEdited && written && !sameValue(written.value, before.config?.secrets?.[secret]))
          throw new AppError(
            409,
            'file_clash',
            `${written.path} already has another value for "${secret}". Nothing was saved.`,
          );
        places.set(secret, written?.path ?? target);
      }
      await applyEdits(this.reader, [
        ...(yaml === before.yaml ? [] : [mergedEdit(linked.path, before.yaml, yaml)]),
        ...files.map(([path, content]) =>
          mergedEdit(fromFolder(linked.path, path), before.config?.files?.[path], content),
        ),
        ...secretEdits(Object.fromEntries(secrets), (secret) => [places.get(secret)!]),
      ]);
      const found = await read();
      await linking.keepFilesOf([found]);
      const stored = definitions.definitions.require(name).config!;
      const edited = { ...after, config: { ...config, files: stored.files }, linked };
      // The next turn renames its device too.
      const definition = linkedDefinition(definitions, this.record, found, name, { ...edited, linked: undefined });
      return { ...definition, linked: { ...definition.linked, hostname: linked.hostname } };
    });
  }

  /** It does not wait for a share that hangs, and nothing is stored after it. */
  stop(): void {
    this.isStopped = true;
    this.watch?.stop();
  }

  private async requirePresent(): Promise<void> {
    const problem = await this.list().then(
      () => undefined,
      (error: unknown) => whyUnreadable(this.reader.root, error),
    );
    if (problem) throw new AppError(409, 'folder_gone', `${problem} Nothing was saved.`);
  }

  private async list(): Promise<void> {
    this.isInStep = false;
    this.reader.beginPass();
    // What a share or a stick leaves behind when it is not mounted.
    if ((await this.reader.below('.')).length === 0) throw badRequest(`${this.reader.root} is empty.`);
  }

  private async read(actor: Actor): Promise<void> {
    const { linking, onNews } = this.dependencies;
    const before = this.problem;
    try {
      if (this.isStopped || (this.isInStep && !(await this.reader.hasChanged()))) return;
      await this.list();
      this.isInStep = true;
      const linked = linking.definitionsOf(this.record.name);
      const found = await findConfigurations(
        this.reader,
        new Map(linked.map(({ linked: { path }, config }) => [path, Object.keys(config?.files ?? {})])),
      );
      if (this.isStopped) return;
      this.watch?.follow(this.reader.root, this.reader.watched);
      await linking.apply(this.record, found, actor);
      [this.found, this.isRead, this.problem] = [found, true, undefined];
    } catch (error) {
      this.isInStep = false;
      // A definition was saved meanwhile.
      if (codeOf(error) === 'conflict') return this.syncSoon();
      this.problem = whyUnreadable(this.reader.root, error);
      if (this.problem === before) return;
    }
    if (!this.isStopped) onNews();
  }
}
