import { Cron } from 'croner';
import type { z } from 'zod';
import { keepsOwnRights } from '@shared/accounts/permissions';
import { describeSchema } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import { taskEntity } from '@shared/entities/low-code';
import { maskSecrets } from '@shared/secrets/secret-fields';
import { messageOf, notFound } from '@shared/api/errors';
import { valueOfText } from '@shared/links/payload';
import { conditionOf, type TaskItem, type TaskRun } from '@shared/low-code/code-items';
import { canonicalKeys, keysFromWire, keysToWire } from '@shared/low-code/keys';
import { schemaOfKeys } from '@shared/low-code/schema-of-keys';
import { validate } from '@shared/api/validation';
import { isNotification } from '@shared/broker/topics';
import type { FeatureContext } from '../../../feature';
import { asFields } from '../../../store/record-shape';
import { SYSTEM, type Actor } from '../../../store/record-source';
import type { Build } from '../../../user-code/compiler';
import { userMessageOf, type UserMessage } from '../../../user-code/host-calls';
import type { Threads } from '../../../user-code/threads';
import { accessOfForm, formOfAccess, type CodeKind, type NamedData, type Version } from '../code-kind';
import { LoopProbe } from '../loop-probe';
import type { RunCauses } from './run-causes';
import { taskOptions, taskSettings } from '../settings-schemas';
import type { TaskRuns } from './task-runs';

type Settings = z.output<typeof taskSettings>;
type Form = z.output<typeof taskEntity.schema>;
type Starter = (
  trigger: TaskRun['trigger'],
  actor: Actor,
  params?: unknown,
  message?: UserMessage,
) => ReturnType<TaskRuns['start']>;

const routeOf = (name: string, { apiRoute }: Settings) => apiRoute ?? `/api/v1/tasks/${name}`;

/** A schedule or a message gives no parameters. */
function unaskedWarning({ schedule, topic, params }: Settings): string | undefined {
  const needed = Object.keys(params).find((name) => !params[name]!.optional && params[name]!.default === undefined);
  if (!needed || !(schedule ?? topic)) return undefined;
  return `Its ${schedule ? 'schedule' : 'topic'} cannot start it, since the parameter "${needed}" has no default.`;
}

export class Tasks implements CodeKind<Settings, Form> {
  readonly entity = taskEntity;
  readonly target = 'thread';
  readonly defaults = taskOptions.parse({});
  readonly data: NamedData;
  private readonly live = new Map<string, { start: Starter; cron?: Cron }>();

  constructor(
    private readonly threads: Threads,
    private readonly runs: TaskRuns,
    private readonly causes: RunCauses,
  ) {
    this.data = runs.history.data;
  }

  run(name: string, params: unknown, actor: Actor, trigger: TaskRun['trigger'] = 'manual') {
    const task = this.live.get(name);
    if (!task) throw notFound(`There is no task "${name}" that can run`);
    return task.start(trigger, actor, params);
  }

  async readSettings(_name: string, build: Build): Promise<Settings> {
    const settings = validate(taskSettings, (await this.threads.probe(build)).settings);
    schemaOfKeys(settings.params, 'params');
    return settings;
  }

  start(name: string, { build, settings }: Version<Settings>, context: FeatureContext): void {
    const { timeLimit, schedule, topic, access } = settings;
    const { auth } = context.services;
    const { references } = context.services.store;
    const paramsSchema = schemaOfKeys(settings.params).loose();
    const probe = new LoopProbe(this.runs.probed(name));
    const start: Starter = (trigger, actor, given, message) => {
      const params = validate(paramsSchema, asFields(given ?? {}));
      references.checkTargets({ name, schema: describeSchema(paramsSchema) }, params);
      const shownParams = maskSecrets(params, describeSchema(paramsSchema));
      const cause = this.causes.admit(name, message);
      const isUntraced = message && cause.tasks.length === 1;
      if (isUntraced) probe.hear();
      return this.runs.start({
        task: name,
        build,
        trigger,
        actor,
        caller: keepsOwnRights(access, auth.userBehind(actor)) ? actor : undefined,
        input: { params, message },
        shownParams,
        timeLimit,
        cause,
      });
    };
    const startUnasked = (trigger: TaskRun['trigger'], message?: UserMessage) => {
      try {
        start(trigger, SYSTEM, {}, message);
      } catch (error) {
        this.runs.refuse(name, trigger, messageOf(error));
      }
    };

    if (settings.api) {
      const route = {
        path: routeOf(name, settings),
        access,
        summary: `Run the task "${name}" and answer with its result`,
      };
      // A query holds only text, which parameters of other types read as JSON.
      const typed = (query: unknown) =>
        Object.fromEntries(
          Object.entries(asFields(query)).map(([key, text]) => [
            key,
            ['string', 'date', 'link'].includes(settings.params[key]?.type ?? 'string')
              ? text
              : valueOfText(String(text)),
          ]),
        );
      context.userRoute({
        ...route,
        method: 'GET',
        handle: ({ query, actor }) => start('api', actor, typed(query)).outcome,
      });
      context.userRoute({
        ...route,
        method: 'POST',
        documents: () => ({ body: paramsSchema }),
        handle: ({ body, actor }) => start('api', actor, body).outcome,
      });
    }
    const { listening } = context.services;
    const cron = listening && schedule ? new Cron(schedule, () => startUnasked('schedule')) : undefined;
    if (listening && topic) {
      context.bus.subscribe(topic, (message) => {
        // Each run makes notifications, so a wildcard that took them in would never rest.
        const isOwnNews = isNotification(message.topic) && !isNotification(topic);
        if (message.retained || isOwnNews) return;
        // Afterwards: the message may come from the middle of a run's own start or write.
        queueMicrotask(() => startUnasked('topic', userMessageOf(message)));
      });
    }
    this.live.set(name, { start, cron });
    context.onDispose(() => {
      cron?.stop();
      probe.close();
      this.live.delete(name);
    });
  }

  forget(name: string): Promise<void> {
    return this.runs.cancelAll(name, 'Its task was deleted or renamed');
  }

  labelsOf = (item: Fields) => {
    const task = item as unknown as TaskItem;
    return {
      apiRoute: task.apiRoute,
      status: conditionOf(task, task.running),
      schedule: [task.schedule ?? '', task.topic ?? ''],
    };
  };

  describe(name: string, settings?: Settings): Fields {
    const numRunning = this.runs.runningOf(name);
    const { history } = this.runs;
    const state = {
      numExecutions: history.countOf(name),
      lastError: history.lastErrorOf(name),
      numRunning,
      status: numRunning > 0 ? 'running' : 'idle',
    };
    if (!settings) return state;
    const { api, schedule, topic, timeLimit } = settings;
    const apiRoute = api ? routeOf(name, settings) : settings.apiRoute;
    const nextRun = this.live.get(name)?.cron?.nextRun()?.toISOString();
    return {
      api,
      apiRoute,
      schedule,
      topic,
      timeLimit,
      nextRun,
      warning: unaskedWarning(settings),
      params: keysToWire(settings.params),
      ...formOfAccess(settings.access),
      ...state,
    };
  }

  settingsOf(form: Form): Fields {
    const { api, apiRoute, timeLimit } = form;
    const stated = {
      schedule: form.schedule || undefined,
      topic: form.topic || undefined,
      api,
      apiRoute,
      access: accessOfForm(form),
      timeLimit,
    };
    const settings = validate(taskOptions, { params: keysFromWire(form.params, 'params'), ...stated });
    schemaOfKeys(settings.params, 'params');
    return { ...settings, params: canonicalKeys(settings.params) };
  }
}
