// Runs inside a worker thread. It loads one compiled user file, gives it the `wirebench` module, and
// answers the core's calls. It is compiled at run time, so it may import only Node, types and `memory-limit`.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { format } from 'node:util';
import { compileFunction } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';
import type * as Wirebench from 'wirebench';
import type { Failure, Frame, SandboxSetup } from '../../src/core/user-code/protocol';
import { limitMemory } from './memory-limit';

const MAX_OPEN_CALLS = 100;
const MAX_LOG_LINES_A_SECOND = 200;
const MAX_LOG_LINE_LENGTH = 4000;

const { code, scriptName, filesFolder, memoryBytes, probing } = workerData as SandboxSetup;
const send = (frame: Frame) => parentPort!.postMessage(frame);

limitMemory(memoryBytes, () => {
  send({ kind: 'outOfMemory' });
  process.exit();
});

class HttpError extends Error {
  fieldErrors?: Record<string, string[]>;

  constructor(
    public status: number,
    message: string,
    public code = 'refused',
  ) {
    super(message);
  }
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: format(error) };
  const { message, stack } = error;
  return error instanceof HttpError
    ? { message, stack, status: error.status, code: error.code, fieldErrors: error.fieldErrors }
    : { message, stack };
}

// Calls to the core. Only so many are under way at once, so that a loop cannot flood the main thread.
const openCalls = new Map<number, (frame: Extract<Frame, { kind: 'answer' }>) => void>();
const waitingCalls: Frame[] = [];
/** An API's thread serves many callers at once. */
const callers = new AsyncLocalStorage<Extract<Frame, { kind: 'call' }>['caller']>();
let lastCallId = 0;
let callsUnderWay = 0;
let onAllAnswered: (() => void) | undefined;

function call<T>(method: string, ...args: unknown[]): Promise<T> {
  // Made now, so that its stack names the user's line.
  const refusal = new HttpError(500, '');
  const frame: Frame = {
    kind: 'call',
    id: ++lastCallId,
    method,
    json: JSON.stringify(args),
    caller: callers.getStore(),
  };
  if (probing) return new Promise(() => {});
  return new Promise((resolve, reject) => {
    openCalls.set(frame.id, ({ json, failure }) => {
      if (failure) reject(Object.assign(refusal, failure, { stack: refusal.stack }));
      else resolve((json === undefined ? undefined : JSON.parse(json)) as T);
    });
    if (callsUnderWay++ < MAX_OPEN_CALLS) send(frame);
    else waitingCalls.push(frame);
  });
}

let logWindow = { second: 0, lines: 0 };

const logAt =
  (level: 'info' | 'warn' | 'error') =>
  (...values: unknown[]) => {
    const second = Math.floor(Date.now() / 1000);
    if (second !== logWindow.second) logWindow = { second, lines: 0 };
    if (++logWindow.lines > MAX_LOG_LINES_A_SECOND + 1) return;
    const text =
      logWindow.lines > MAX_LOG_LINES_A_SECOND ? 'Further lines of this second are left out.' : format(...values);
    send({ kind: 'log', level, text: text.slice(0, MAX_LOG_LINE_LENGTH) });
  };

const log = { info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
Object.assign(console, log, { log: log.info, debug: log.info });

const handlers = new Map<number, (message: Wirebench.DeviceMessage) => unknown>();
let lastHandlerId = 0;

function subscribe(filter: string, devicesOnly: boolean, handler: (message: Wirebench.DeviceMessage) => unknown) {
  const id = ++lastHandlerId;
  const caller = callers.getStore();
  handlers.set(id, (message) => callers.run(caller, handler, message));
  void call('subscribe', id, filter, devicesOnly);
  return () => void (handlers.delete(id) && call('unsubscribe', id));
}

const collectionOf = (name: string): Wirebench.Collection<Wirebench.Fields> => ({
  list: (query = {}) => call('list', name, query),
  get: (id) => call('get', name, id),
  create: (fields) => call('create', name, fields),
  update: (id, changes) => call('update', name, id, changes),
  remove: (id) => call('remove', name, id),
});

const asGiven = <T>(definition: T) => definition;

const wirebench: typeof Wirebench = {
  collections: new Proxy({}, { get: (_target, name) => collectionOf(String(name)) }),
  bus: {
    publish: (topic, payload, options = {}) =>
      call('publish', topic, typeof payload === 'string' ? payload : JSON.stringify(payload), options),
    subscribe: (filter, handler) => subscribe(filter, false, handler),
  },
  devices: {
    onMessage: (device, endpoint, handler) => subscribe(`${device}/${endpoint}`, true, handler),
    send: (device, subsystem, action, value) => call('send', device, subsystem, action, { value }),
    read: (device, subsystem, monitor) => call('read', device, subsystem, monitor),
  },
  events: { emit: (path, payload = {}) => call('emit', path, payload) },
  log,
  filesFolder,
  HttpError,
  defineObject: asGiven,
  defineApi: asGiven,
  defineTask: asGiven,
};

type Definition = Partial<Wirebench.ApiDefinition & Wirebench.TaskDefinition>;
let definition: Definition | undefined;
let leftRunning = false;

function load(): Definition {
  if (definition) return definition;
  const requireBuiltIn = createRequire(`${filesFolder}/`);
  const module = { exports: {} as { default?: Definition } };
  const resourcesBefore = process.getActiveResourcesInfo().length;
  const run = compileFunction(code, ['require', 'module', 'exports'], { filename: scriptName });
  run((name: string): unknown => (name === 'wirebench' ? wirebench : requireBuiltIn(name)), module, module.exports);
  leftRunning = lastCallId > 0 || process.getActiveResourcesInfo().length > resourcesBefore;
  definition = module.exports.default;
  if (typeof definition !== 'object' || !definition)
    throw new Error('The file needs a default export, such as: export default defineTask({ ... })');
  return definition;
}

type StorageMethods = Record<string, (argument: unknown) => unknown>;

const methods: Record<string, (...args: never[]) => unknown> = {
  /** Each function becomes `true`, which tells the core that it is there. */
  describe: () => ({
    settings: JSON.parse(
      JSON.stringify(load(), (_key, value: unknown) => (typeof value === 'function' ? true : value)),
    ) as unknown,
    leftRunning,
  }),
  setup: async () => void (await load().setup?.()),
  route: (key: string, request: Wirebench.Request) => load().routes![key]!(request),
  storage: (method: string, argument: unknown) => (load().storage as unknown as StorageMethods)[method]!(argument),
  deliver: async (id: number, message: Wirebench.DeviceMessage) => void (await handlers.get(id)?.(message)),
  async run(run: Wirebench.Run) {
    const result = await load().run!(run);
    // The thread ends with the run, so a write that was not awaited must land first.
    if (callsUnderWay > 0) await new Promise<void>((resolve) => (onAllAnswered = resolve));
    return result;
  },
  ping: () => undefined,
};

parentPort!.on('message', async (frame: Frame) => {
  if (frame.kind === 'answer') {
    openCalls.get(frame.id)?.(frame);
    openCalls.delete(frame.id);
    const next = waitingCalls.shift();
    if (next) send(next);
    // After the handlers of this answer, which may make another call or leave a rejection unhandled.
    if (--callsUnderWay === 0) setImmediate(() => callsUnderWay === 0 && onAllAnswered?.());
  } else if (frame.kind === 'call') {
    try {
      const result = await callers.run(frame.caller, methods[frame.method]!, ...(JSON.parse(frame.json) as never[]));
      send({ kind: 'answer', id: frame.id, json: JSON.stringify(result) });
    } catch (error) {
      send({ kind: 'answer', id: frame.id, failure: failureOf(error) });
    }
  }
});

process.on('uncaughtException', (error) => send({ kind: 'uncaught', failure: failureOf(error) }));
process.on('unhandledRejection', (error) => send({ kind: 'uncaught', failure: failureOf(error) }));
