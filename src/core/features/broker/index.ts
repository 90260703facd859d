import { savedCommandEntity } from '@shared/entities/saved-command';
import { badRequest, notFound } from '@shared/api/errors';
import { isCoreTopic } from '../../broker/access-rules';
import type { FeatureContext } from '../../feature';
import { downloadReply } from '../../http/route';
import type { DevicesFeature } from '../devices';
import { ACCESS_FILES } from './access-files';
import { serveBrokerAccounts } from './broker-accounts';
import { addHomeAssistantRoutes } from './home-assistant';

/** No device can have this name. */
const SUGGESTED_ACCOUNT = 'wirebench-core';

/** What the Broker and Messages pages call. */
export async function startBrokerFeature(
  context: FeatureContext,
  { devices }: { devices: DevicesFeature },
): Promise<void> {
  const { broker, events } = context.services;
  context.serve(await context.collection(savedCommandEntity));
  const programs = await serveBrokerAccounts(context, devices);
  addHomeAssistantRoutes(context, devices, programs);

  context.route('GET broker', ({ user }) => {
    const { clients, refusals, ...summary } = broker.status();
    // Accounts are the admins' business, and only people's names hold an `@`.
    const isShown = ({ username }: { username: string }) =>
      user?.admin || !(username.includes('@') || programs.records.get(username));
    return { ...summary, clients: clients.filter(isShown), refusals: refusals.filter(isShown) };
  });
  context.route('POST broker/retry', ({ body }) => broker.retry(body.use).then(() => broker.status()));
  context.route('GET broker/summary', () => broker.summary());
  context.route('GET broker/authority.crt', () => {
    const { boardTls } = broker;
    if ('problem' in boardTls) throw notFound(boardTls.problem);
    return downloadReply('wirebench-ca.crt', boardTls.authority, 'application/x-pem-file');
  });
  context.route('GET messages/retained', ({ query }) => ({ retained: broker.retained.get(query.topic) !== undefined }));
  for (const fileName of Object.keys(ACCESS_FILES) as (keyof typeof ACCESS_FILES)[]) {
    context.route(`GET broker/files/${fileName}`, ({ actor }) => {
      const { username, password } = broker.externalAccount;
      const accounts = devices.devices
        .all()
        .map(({ name, mqttPassword = '' }) => ({ username: name, password: mqttPassword }));
      const core = { username: username || SUGGESTED_ACCOUNT, password };
      const others = programs.records.all().filter(({ name }) => !devices.devices.get(name) && name !== core.username);
      events.record(`broker/export/${fileName}`, actor);
      return downloadReply(fileName, ACCESS_FILES[fileName](accounts, core, others), 'text/plain; charset=utf-8');
    });
  }
  context.route('POST messages', async ({ body: { topic, payload, qos, retain }, actor }) => {
    if (isCoreTopic(topic)) throw badRequest('Only Wirebench itself publishes under notifications/ and firmware/');
    await context.bus.publish(topic, payload, { qos, retain });
    events.record('messages/publish', actor, { topic, qos, retain });
    return { topic };
  });
}
