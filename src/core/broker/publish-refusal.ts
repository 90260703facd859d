import { badRequest, tooLarge } from '@shared/api/errors';
import { inMegabytes, limits } from '@shared/api/limits';

const TOPIC_LEVELS = 100;

export const fitsInPacket = (topic: string, payload: Buffer) =>
  Buffer.byteLength(topic) + payload.length + 4 <= limits.mqttPacketBytes;

export const isPublishable = (topic: string) =>
  /^[^+#$\p{Cc}][^+#\p{Cc}]*$/u.test(topic) && topic.length <= 1000 && topic.split('/').length <= TOPIC_LEVELS;

/** Why the core may not publish this. A broker would close the connection over it. */
export function publishRefusal(topic: string, payload: Buffer): Error | undefined {
  if (!isPublishable(topic))
    return badRequest('A topic to publish to has 1 to 1,000 characters, holds no + or #, and does not start with $');
  if (fitsInPacket(topic, payload)) return undefined;
  return tooLarge(`An MQTT message may hold at most ${inMegabytes(limits.mqttPacketBytes)}`);
}
