import { z } from 'zod';
import { publicationSchema, savedCommandEntity } from '@shared/entities/saved-command';
import { badRequest } from '@shared/api/errors';
import { isCoreTopic } from '../../broker/access-rules';
import type { FeatureContext } from '../../feature';
import { downloadReply } from '../../http/route';
import type { DevicesFeature } from '../devices';
import { ACCESS_FILES } from './access-files';

const BROKER = '/adminapi/v1/broker';
/** No device can have this name. */
const SUGGESTED_ACCOUNT = 'wirebench-core';

/** What the Broker and Messages pages call. */
export async function startMqtt(context: FeatureContext, { devices }: { devices: DevicesFeature }): Promise<void> {
  const { broker, events } = context.services;
  context.serve(await context.collection(savedCommandEntity));

  context.route({
    method: 'GET',
    path: BROKER,
    summary: "The broker's address, who is connected, and who was refused",
    handle: () => broker.status(),
  });
  context.route({
    method: 'POST',
    path: `${BROKER}/retry`,
    summary: "Try again a port or a connection that failed. Saved settings that are named replace the command line's",
    body: z.object({ use: z.array(z.enum(['port', 'url'])).default([]) }).prefault({}),
    handle: ({ body }) => broker.retry(body.use).then(() => broker.status()),
  });
  context.route({
    method: 'GET',
    path: `${BROKER}/summary`,
    summary: "The broker's address, and whether it runs",
    handle: () => broker.summary(),
  });
  context.route({
    method: 'GET',
    path: '/adminapi/v1/messages/retained',
    summary: 'Whether a topic has a retained message',
    query: z.object({ topic: z.string() }),
    handle: ({ query }) => ({ retained: broker.retained.get(query.topic) !== undefined }),
  });
  for (const [fileName, write] of Object.entries(ACCESS_FILES)) {
    context.route({
      method: 'GET',
      path: `${BROKER}/files/${fileName}`,
      summary: `Download ${fileName}, for an external broker`,
      handle({ actor }) {
        const { username, password } = broker.externalAccount;
        const accounts = devices.devices
          .all()
          .map(({ name, mqttPassword = '' }) => ({ username: name, password: mqttPassword }));
        events.record(`broker/export/${fileName}`, actor);
        return downloadReply(
          fileName,
          write(accounts, { username: username || SUGGESTED_ACCOUNT, password }),
          'text/plain; charset=utf-8',
        );
      },
    });
  }
  context.route({
    method: 'POST',
    path: '/adminapi/v1/messages',
    summary: 'Publish a message. An empty retained one clears the topic',
    body: publicationSchema,
    async handle({ body: { topic, payload, qos, retain }, actor }) {
      if (isCoreTopic(topic)) throw badRequest('Only Wirebench itself publishes under notifications/ and firmware/');
      await context.bus.publish(topic, payload, { qos, retain });
      events.record('messages/publish', actor, { topic, qos, retain });
      return { topic };
    },
  });
}
