import type { Audience } from '@shared/accounts/permissions';
import type { Entity, Fields } from '@shared/entities/entity';
import type { CodeProblem, LogLine } from '@shared/low-code/code-items';
import type { Labels } from '@shared/records/search';
import type { FeatureContext } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { StoredRecord } from '../../store/table-format';
import type { Build } from '../../user-code/compiler';

/** A file that compiled, and the settings that it states. Plain JSON, since it is cached between starts. */
export interface Version<Settings> {
  build: Build;
  settings: Settings;
}

/** What a running version can tell about itself. */
export interface Reporter {
  log(line: LogLine): void;
  fail(problem: CodeProblem): void;
}

/** What is stored under a file's name, such as an object's records. None of it needs the file to be there. */
export interface NamedData {
  /** Equal for two names that share their data. */
  keyOf(name: string): string;
  rowsOf(name: string): Promise<StoredRecord[]>;
  add(name: string, rows: StoredRecord[]): Promise<void>;
  clear(name: string): Promise<void>;
  /** What of the rows a user would miss, if the file that they belonged to is nowhere. */
  worthKeeping?(rows: StoredRecord[]): object[];
}

/** What sets objects, APIs, pages and tasks apart. Loading, reloading, forms and routes are the same for all. */
export interface CodeKind<Settings = unknown, Form extends Fields = Fields> {
  entity: Entity<Form>;
  target: 'thread' | 'page';
  /** Reads and checks a file's settings. What it throws becomes the file's problem. */
  readSettings(name: string, build: Build): Promise<Settings>;
  /** Makes a version live. All that it registers through the context goes when the next one starts. */
  start(name: string, version: Version<Settings>, context: FeatureContext, reporter: Reporter): Promise<void> | void;
  data?: NamedData;
  /** The file is gone. */
  forget?(name: string): Promise<void> | void;
  /** The fields of its item, beside name and path. A file that never compiled has no settings. */
  describe(name: string, settings?: Settings): Fields;
  /** What its cells show that is not in those fields, for the search. */
  labelsOf?(item: Fields): Labels;
  /** The settings that a form's values stand for, spelled as in the file. */
  settingsOf(form: Form): Fields;
  /** Settings that a new file need not state. */
  defaults?: Fields;
  /** Throws if a form's values cannot work, before any file is written. */
  check?(form: Form): void;
  /** For a new file: its template's name, and the object that the template mentions. */
  templateOf?(form: Form): { template: string; object?: string };
  /** For what a form sets outside the file. */
  afterSave?(form: Form, before: Fields | undefined, actor: Actor): Promise<void>;
  /** May throw to refuse. */
  beforeDelete?(item: Fields, actor: Actor): Promise<void> | void;
  /** By default the name. */
  idOf?(name: string): string;
}

interface AccessFields {
  access: Exclude<Audience, object> | 'groups';
  groups: string[];
}

export const accessOfForm = ({ access, groups }: AccessFields): Audience => (access === 'groups' ? { groups } : access);

export const formOfAccess = (access: Audience): AccessFields =>
  typeof access === 'object' ? { access: 'groups', groups: access.groups } : { access, groups: [] };
