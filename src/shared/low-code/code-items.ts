import type { Audience } from '../accounts/permissions';
import type { WireKey } from './keys';
import { pageAccess } from './page-routes';

export const CUSTOM_FOLDER = 'custom';
export const TYPES_FILE = `${CUSTOM_FOLDER}/wirebench.d.ts`;
export const AUTO_API = 'AutoAPI';

export interface CodeProblem {
  message: string;
  /** The file that it is in, which may be one that the item imports. */
  path: string;
  line?: number;
  column?: number;
}

/** What objects, APIs, pages and tasks have in common: each is one file. */
export interface CodeItem {
  id: string;
  name: string;
  /** From the root of the file manager. */
  path: string;
  /** Why the file as it is now cannot run. */
  problem?: CodeProblem;
  /** It runs, but not as its author will expect. */
  warning?: string;
  /** Whether some version of it runs, if only the last good one. */
  running: boolean;
  _revision: string;
}

export interface ObjectItem extends CodeItem {
  features: string[];
  keys?: Record<string, WireKey>;
  records?: number;
  /** Stored records that the keys no longer accept. They are kept as they are. */
  misfits?: number;
}

export interface ApiItem extends CodeItem {
  type?: string;
  object?: string;
  access?: Exclude<Audience, object> | 'groups';
  groups?: string[];
  routes?: { method: string; path: string }[];
}

export interface PageItem extends CodeItem {
  route?: string;
  protected?: boolean;
  permissions?: string[];
  workspace?: string;
}

export interface TaskItem extends CodeItem {
  api?: boolean;
  apiRoute?: string;
  schedule?: string;
  topic?: string;
  params?: Record<string, WireKey>;
  nextRun?: string;
  numExecutions: number;
  numRunning: number;
  status: 'running' | 'idle';
  /** Why its latest run failed, or why the latest did not start. */
  lastError?: string;
}

export interface LogLine {
  at: string;
  level: 'info' | 'warn' | 'error';
  text: string;
}

export interface CodeStatus {
  /** Whether the file is an object, an API, a page or a task, and not just imported by one. */
  isLoaded: boolean;
  running: boolean;
  problem?: CodeProblem;
  warning?: string;
  logs: LogLine[];
}

export interface TaskRun {
  id: string;
  task: string;
  trigger: 'manual' | 'api' | 'schedule' | 'topic' | 'alert';
  user: string;
  params: Record<string, unknown>;
  status: 'waiting' | 'running' | 'done' | 'error' | 'cancelled';
  created: string;
  durationMs?: number;
  result?: unknown;
  error?: string;
  logs: LogLine[];
}

export interface PageCode {
  name: string;
  /** CommonJS. */
  code: string;
  params: Record<string, string>;
}

/** A record, as a link's picker offers it. */
export interface LinkChoice {
  id: string;
  title: string;
}

export interface PageLink {
  name: string;
  route: string;
}

/** The words that lists show, and that a search finds. */
export function visibilityOf(page: Pick<PageItem, 'route' | 'protected' | 'permissions'>): string {
  const access = pageAccess(page);
  return access === 'admin' ? 'admins' : access === 'public' ? 'public' : 'protected';
}

export const audienceOf = ({ access = 'admin', groups = [] }: Pick<ApiItem, 'access' | 'groups'>) =>
  ({ admin: 'admins', user: 'any user', public: 'everyone', groups: ['admins', ...groups].join(', ') })[access];

export function conditionOf({ status, lastError }: Pick<TaskItem, 'status' | 'lastError'>, canRun: boolean): string {
  if (status === 'running') return status;
  return !canRun ? 'cannot run' : lastError === undefined ? 'idle' : 'failed';
}

export const problemLabel = ({ line }: CodeProblem, running: boolean) =>
  `Error${line ? ` in line ${line}` : ''}; ${running ? 'the last good version runs' : 'not running'}`;
