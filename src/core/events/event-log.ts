import { join } from 'node:path';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Fields } from '@shared/entities/entity';
import { eventEntity } from '@shared/entities/event';
import { notificationTopic } from '@shared/broker/topics';
import { Redactor } from '@shared/secrets/redactor';
import type { Bus } from '../broker/bus';
import type { Clock } from '../clock';
import { followRetention } from '../segments/retention';
import { SegmentLog } from '../segments/segment-log';
import { SegmentSource } from '../segments/segment-source';
import type { Actor } from '../store/record-source';
import type { Settings } from '../store/settings';

type EventRow = z.output<typeof eventEntity.schema>;

const PRUNE_EVERY_MS = 3600_000;

const retentionSchema = z.object({
  keepDays: z.number().int().min(1).default(365).meta({ label: 'Days to keep events' }),
  keepMegabytes: z
    .number()
    .int()
    .min(10)
    .default(500)
    .meta({ label: 'Largest size, in MB', hint: 'Past it, the oldest go first' }),
});

/** Who did what and when. Events are kept on disk, not in memory, and are never edited. */
export class EventLog {
  readonly source: SegmentSource<EventRow>;
  private readonly pruning: NodeJS.Timeout;
  private readonly listeners = new Set<(event: EventRow) => void>();

  private constructor(
    private readonly segments: SegmentLog<EventRow>,
    settings: Settings,
    clock: Clock,
    private readonly bus: Bus,
    private readonly log: Logger,
    private readonly redactor: Redactor,
  ) {
    const searchFields = ['path', 'user', 'from'];
    const fields = [...searchFields, 'payload', 'created'];
    this.source = new SegmentSource(segments, {
      entity: eventEntity,
      fields,
      searchFields,
      timeField: 'created',
      labels: ({ payload }) => ({ keys: Object.keys(payload) }),
    });

    const retention = settings.section('events', 'Event log', retentionSchema);
    const prune = followRetention(retention, [segments], clock, log);
    this.pruning = setInterval(prune, PRUNE_EVERY_MS).unref();
    void prune();
  }

  static async open(
    dataFolder: string,
    settings: Settings,
    clock: Clock,
    bus: Bus,
    log: Logger,
    redactor: Redactor,
  ): Promise<EventLog> {
    const segments = await SegmentLog.open<EventRow>(join(dataFolder, 'events'), {
      timeOf: (row) => Date.parse(row.created),
      countedTime: () => clock.counted(),
    });
    return new EventLog(segments, settings, clock, bus, log, redactor);
  }

  /** Secrets are taken out of the payload. What happened stands even if its event cannot be written. */
  record(path: string, actor: Actor, payload: Fields = {}): void {
    this.recordMasked(path, actor, this.redactor.data(payload));
  }

  /** For a payload that has been through the redactor, as a listed record has. An import makes one of these a row. */
  recordMasked(path: string, { user, from }: Actor, payload: Fields): void {
    const row = { path, from, user, payload, created: new Date().toISOString() };
    for (const listener of this.listeners) listener(row);
    this.segments
      .append(row)
      .then((id) =>
        this.bus.publish(
          notificationTopic(eventEntity.name, 'create', String(id)),
          JSON.stringify({ id: String(id), ...row }),
        ),
      )
      .catch((err: unknown) => this.log.error({ err }, `Could not record the event ${path}`));
  }

  /** Hears each event as it is recorded, without its secrets. The listener must not throw. */
  onRecord(listener: (event: EventRow) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once every event so far can be read. */
  flush(): Promise<void> {
    return this.segments.flush();
  }

  close(): Promise<void> {
    clearInterval(this.pruning);
    return this.segments.close();
  }
}
