/** For objects, APIs and tasks. Calls run with an admin's rights, but for the case that `Access` names. */
declare module 'wirebench' {
  /** The fields of each object, by its name. Wirebench fills this in from your objects. */
  export interface Objects {}

  export type Fields = Record<string, unknown>;

  /** What Wirebench adds to every record. */
  export type Stored<T> = { [K in keyof T as Exclude<K, 'id'>]: T[K] } & {
    id: string;
    created: string;
    _revision: number;
  };

  export interface ListQuery {
    /** Words, and `key:value` filters. */
    search?: string;
    /** Without it, the newest come first. */
    orderBy?: string;
    orderDirection?: 'asc' | 'desc';
    /** From 0. */
    page?: number;
    /** By default 25. */
    itemsPerPage?: number;
    all?: boolean;
  }

  export interface Page<T> {
    items: T[];
    total: number;
    itemsPerPage: number;
    page: number;
    pages: number;
  }

  /** Writes are validated, on disk when they resolve, and announced like any other. A refusal throws an `HttpError`. */
  export interface Collection<T> {
    /** Secrets are masked here; `get` shows them. */
    list(query?: ListQuery): Promise<Page<Stored<T>>>;
    get(id: string): Promise<Stored<T> | undefined>;
    create(fields: T): Promise<Stored<T>>;
    /** Replaces the fields that it names; `null` clears one. */
    update(id: string, changes: { [K in keyof T]?: T[K] | null } & { _revision?: number }): Promise<Stored<T>>;
    /** Moves the record to the trash. */
    remove(id: string): Promise<void>;
  }

  /** Your objects by name, and the built-in lists such as `devices`, `lectures` and `resources`. */
  export const collections: { [Name in keyof Objects]: Collection<Objects[Name]> } & {
    [name: string]: Collection<Fields>;
  };

  export interface Message {
    topic: string;
    /** The payload as it came. */
    text: string;
    /** The payload parsed, if it is JSON or a number; otherwise the text. */
    value: unknown;
    /** A replay of the broker's last value, not a fresh message. */
    retained: boolean;
  }

  /** Ends a subscription. All of a file's subscriptions and timers end by themselves when it is saved again. */
  export type Unsubscribe = () => void;

  export const bus: {
    /** Anything but a string is sent as JSON. */
    publish(topic: string, payload: unknown, options?: { retain?: boolean; qos?: 0 | 1 }): Promise<void>;
    /** The filter takes `+` and `#`. Retained messages come first. */
    subscribe(filter: string, handler: (message: Message) => unknown): Unsubscribe;
  };

  export interface DeviceMessage extends Message {
    device: string;
    /** The topic after the device's name. */
    endpoint: string;
  }

  export const devices: {
    /** Fresh messages from a device, or with `+` from every one. The endpoint takes `+` and `#`. */
    onMessage(device: string, endpoint: string, handler: (message: DeviceMessage) => unknown): Unsubscribe;
    /** Sends an action. For a sleeping device it is `pending` until the device wakes; for an offline one it throws. */
    send(device: string, subsystem: string, action: string, value?: unknown): Promise<{ status: 'sent' | 'pending' }>;
    /** A monitor's latest value, which is `null` before the first. */
    read(device: string, subsystem: string, monitor: string): Promise<{ value: unknown; ageSeconds: number | null }>;
  };

  export const events: {
    /** Adds to the event log. What looks like a secret in the payload is masked. */
    emit(path: string, payload?: Fields): Promise<void>;
  };

  /** Shown with the task's run, or with the file of an API. `console` does the same. */
  export const log: Record<'info' | 'warn' | 'error', (...values: unknown[]) => void>;

  /** The folder on disk that is the root of the file manager. */
  export const filesFolder: string;

  /** Throw it from a route or a task to answer with that status. */
  export class HttpError extends Error {
    constructor(status: number, message: string, code?: string);
    status: number;
    code: string;
    fieldErrors?: Record<string, string[]>;
  }

  export interface Key {
    /** A `date` is a day, as `2027-02-28`. A `link` is the id of a record, which cannot then be deleted. */
    type: 'string' | 'number' | 'boolean' | 'date' | 'link' | 'array' | 'object' | 'record' | 'union';
    /** What an array or a record holds; without it, anything. */
    of?: Key;
    /** Where a link leads: an object's name, or a built-in list such as `devices`. */
    to?: string;
    /** The keys of an object. */
    keys?: Record<string, Key>;
    /** The values, or the shapes, that a union allows. */
    options?: (string | number | boolean | Key)[];
    /** This key is the record's id. Without one, ids are generated. */
    id?: boolean;
    optional?: boolean;
    default?: unknown;
    /** Of a number, or of the length of a string or an array. A number with both gets a slider. */
    min?: number;
    max?: number;
    email?: boolean;
    /** Matched by the words of a search. With none marked, every string and date is; choices and links always are. */
    search?: boolean;
    /** Masked in forms, lists, events and notifications. */
    secret?: boolean;
    /** Cannot be changed once the record exists. */
    static?: boolean;
    multiline?: boolean;
    label?: string;
    hint?: string;
  }

  export interface ObjectDefinition {
    keys: Record<string, Key>;
    /** For titles; by default the name with an "s". */
    plural?: string;
  }

  /**
   * `user` is anyone signed in, and `public` needs no sign-in. Admins always pass. Under `user`, the calls that are made
   * for someone whose group has permissions, such as a viewer, have only those. Your objects stay open to them.
   */
  export type Access = 'admin' | 'user' | 'public' | { groups: string[] };

  export interface Request {
    /** The route's `:name` parts. */
    params: Record<string, string>;
    query: Record<string, string | string[]>;
    /** The JSON of a POST. */
    body: unknown;
    user?: { username: string; type: string; admin: boolean; permissions: string[] };
  }

  /** Where a CRUD API keeps its records. Wirebench does the validating, searching, paging and notifying. */
  export interface Storage {
    /** Every record, oldest first. */
    list(): Stored<Fields>[] | Promise<Stored<Fields>[]>;
    get(id: string): Stored<Fields> | undefined | Promise<Stored<Fields> | undefined>;
    put(record: Stored<Fields>): unknown;
    remove(id: string): unknown;
  }

  export interface ApiDefinition {
    /** For all of its routes; by default `admin`. */
    access?: Access;
    /** Serves list, read, create, update and delete at `/api/v1/{object}`. */
    object?: string;
    storage?: Storage;
    /** Such as `'GET /api/v1/bins/:name'`. What a handler returns is sent as `{data}`. */
    routes?: Record<string, (request: Request) => unknown>;
    /** Runs each time the file is loaded: the place for subscriptions and timers. */
    setup?(): unknown;
    /** What the list of APIs calls it. */
    type?: string;
  }

  export interface Run {
    params: Fields;
    trigger: 'manual' | 'api' | 'schedule' | 'topic' | 'alert';
    /** The message that started it. `device` is the topic's first level. */
    message?: DeviceMessage;
  }

  export interface TaskDefinition {
    /** Checked before each run, and asked for by "Run task". */
    params?: Record<string, Key>;
    /** Cron, in the computer's time zone. */
    schedule?: string;
    /** An MQTT filter; each fresh message starts a run. */
    topic?: string;
    /** Lets GET and POST on `apiRoute` start a run and answer with its result. */
    api?: boolean;
    /** By default `/api/v1/tasks/{name}`. */
    apiRoute?: string;
    access?: Access;
    /** Seconds; by default 60. */
    timeLimit?: number;
    /** What it returns is kept as the run's result. */
    run(run: Run): unknown;
  }

  export function defineObject(definition: ObjectDefinition): ObjectDefinition;
  export function defineApi(definition: ApiDefinition): ApiDefinition;
  export function defineTask(definition: TaskDefinition): TaskDefinition;
}

/** For pages, which can also import `react`, `@mantine/core` and `@mantine/hooks`. Calls run with the visitor's rights. */
declare module 'wirebench/ui' {
  import type { Fields, ListQuery, Message, Objects, Page, Stored } from 'wirebench';

  export interface PageDefinition {
    /** Such as `/visits` or `/visits/:id`. Under `/admin/` it is drawn inside the shell, for admins and its `permissions`. */
    route: string;
    /** Needs a sign-in. */
    protected?: boolean;
    /** The groups that may open it, beside admins. Naming any makes the page protected. */
    permissions?: string[];
    component(props: { params: Record<string, string> }): unknown;
  }

  /** `route`, `protected` and `permissions` must be written out as plain values. */
  export function definePage(definition: PageDefinition): PageDefinition;

  /** The generated list and form of an object that has a CRUD API. */
  export function ObjectScreen(props: { object: keyof Objects; title?: string; readOnly?: boolean }): null;

  /** One page of an object's records through its CRUD API, kept up to date. */
  export function useRecords<Name extends keyof Objects>(
    object: Name,
    query?: ListQuery,
  ): { data?: Page<Stored<Objects[Name]>>; error?: Error };

  /** The latest message under an MQTT filter. Admins get any, and those who may see devices get theirs. */
  export function useLastMessage(filter: string): Message | undefined;

  export function useUser(): { username: string; type: string; admin: boolean } | undefined;

  /** Calls this server with the visitor's sign-in, and answers with the reply's `data`. */
  export const api: {
    get<T = Fields>(path: string): Promise<T>;
    post<T = Fields>(path: string, body?: unknown): Promise<T>;
  };

  export function toast(title: string, message?: string): void;
}
