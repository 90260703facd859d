import { Readable } from 'node:stream';
import type { Logger } from 'pino';
import type { AnswerEvent } from '@shared/assistant/protocol';
import { AppError } from '@shared/api/errors';
import { RawReply } from '../../http/route';

const frameOf = (event: AnswerEvent) => `data: ${JSON.stringify(event)}\n\n`;

/** Server-sent events. A failure before the first is thrown, to be an ordinary error; a later one is the last event. */
export async function eventStream(events: AsyncGenerator<AnswerEvent>, log: Logger): Promise<RawReply> {
  const first = await events.next();
  async function* frames() {
    try {
      if (!first.done) yield frameOf(first.value);
      for await (const event of events) yield frameOf(event);
      yield frameOf({ type: 'done' });
    } catch (err) {
      if (!(err instanceof AppError)) log.error({ err }, 'An answer failed');
      const { code, message } =
        err instanceof AppError
          ? err
          : { code: 'internal', message: "The answer failed. Wirebench's log has the cause." };
      yield frameOf({ type: 'error', code, error: message });
    }
  }
  return new RawReply(Readable.from(frames()), {
    'content-type': 'text/event-stream; charset=utf-8',
    'x-accel-buffering': 'no',
  });
}
