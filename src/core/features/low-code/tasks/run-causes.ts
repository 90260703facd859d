import { valueAt } from '@shared/records/search';
import { notificationTopic, topicMatches } from '@shared/broker/topics';
import type { FeatureContext } from '../../../feature';
import type { Actor } from '../../../store/record-source';
import type { UserMessage } from '../../../user-code/host-calls';

/** A task may go round a few times on any number of records, such as when it tidies each one that changes. */
const FREE_ROUNDS = 3;
const MAX_FURTHER_RUNS = 25;
/** Long enough for a message to come back from an external broker. */
const REMEMBERED_MS = 10_000;

/** The runs that led to a run, by what each published or changed. */
export interface Cause {
  /** Oldest first, ending with the run's own task. */
  tasks: string[];
  /** Shared by all runs that came from the same first one. */
  chain: { furtherRuns: number };
}

/** Traces a message back to the run that caused it, so that tasks which keep starting themselves can be stopped. */
export class RunCauses {
  private readonly byActor = new WeakMap<Actor, Cause>();
  private readonly latestByTask = new Map<string, Cause>();
  /** Oldest first. */
  private readonly byMessage = new Map<string, { cause: Cause; at: number }>();

  constructor(context: FeatureContext) {
    const stop = context.services.store.onChange(({ entity }, { kind, item, actor }) =>
      this.note(notificationTopic(entity.name, kind, item.id), this.byActor.get(actor)),
    );
    context.onDispose(stop);
  }

  /** The cause of a run that is about to start. Throws past the limit of its chain. */
  admit(task: string, message?: UserMessage): Cause {
    const { tasks = [], chain = { furtherRuns: 0 } } = (message && this.causeOf(message)) ?? {};
    const isFurther = tasks.filter((each) => each === task).length >= FREE_ROUNDS;
    if (!isFurther || ++chain.furtherRuns <= MAX_FURTHER_RUNS) return { tasks: [...tasks, task], chain };
    const round = [...tasks.slice(tasks.lastIndexOf(task)), task].join(' → ');
    throw new Error(`It kept starting itself (${round}) and was stopped. Narrow its topic.`);
  }

  /** What a run's thread needs, so that what it does can be traced. */
  begin(task: string, cause: Cause) {
    const actor = { user: `task:${task}`, from: 'code' };
    this.byActor.set(actor, cause);
    this.latestByTask.set(task, cause);
    return { actor, onPublish: (topic: string, text: string) => this.note(`${topic}\n${text}`, cause) };
  }

  private causeOf({ topic, text, value }: UserMessage): Cause | undefined {
    const noted = this.byMessage.get(`${topic}\n${text}`) ?? this.byMessage.get(topic);
    if (noted && noted.at > performance.now() - REMEMBERED_MS) return noted.cause;
    // The news of a run itself: its events, and its task's changed counts.
    const about = topicMatches('notifications/events/#', topic)
      ? [valueAt(value, 'path'), valueAt(value, 'user')]
      : [topic];
    const names = about.map(
      (each) => /^(?:tasks\/(?:run|done|error)\/|task:|notifications\/tasks\/update\/)(.+)/.exec(String(each))?.[1],
    );
    return this.latestByTask.get(names.find(Boolean) ?? '');
  }

  private note(key: string, cause: Cause | undefined): void {
    const at = performance.now();
    this.byMessage.delete(key);
    for (const [old, noted] of this.byMessage) {
      if (noted.at > at - REMEMBERED_MS) break;
      this.byMessage.delete(old);
    }
    if (cause) this.byMessage.set(key, { cause, at });
  }
}
