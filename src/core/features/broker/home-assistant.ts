import { AppError } from '@shared/api/errors';
import { HOME_ASSISTANT_ACCOUNT } from '@shared/broker/home-assistant';
import { topicMatches } from '@shared/broker/topics';
import { DISCOVERY_PREFIX } from '@shared/links/board-topics';
import { topicOf } from '@shared/links/mqtt-topics';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import { newPassword, type BrokerAccounts } from './broker-accounts';
import { BRIDGE_STATE_TOPIC, mosquittoFiles } from './mosquitto-files';

/** ESPHome's command topics, and those of a device's settings. */
const USUAL_COMMANDS = ['+/+/+/command', '+/+/+/+/command', '+/settings/+/set'];

/** A board's availability stays as it last was while the bridge is down, so the bridge is an entity too. */
const BRIDGE_DISCOVERY = {
  topic: `${DISCOVERY_PREFIX}/binary_sensor/wirebench-hub/bridge/config`,
  payload: JSON.stringify({
    name: 'Wirebench',
    unique_id: 'wirebench-hub-bridge',
    device_class: 'connectivity',
    state_topic: BRIDGE_STATE_TOPIC,
    payload_on: '1',
    payload_off: '0',
  }),
};

/** Home Assistant needs MQTT 5, which the built-in broker lacks. So it gets a Mosquitto, which is bridged to ours. */
export function addHomeAssistantRoutes(context: FeatureContext, devices: DevicesFeature, accounts: BrokerAccounts) {
  const { broker, log } = context.services;

  /** Also where a definition has named a command topic itself, if Mosquitto's file can hold that. */
  function commandFilters(): string[] {
    const own = devices.devices
      .all()
      .flatMap(({ name }) => devices.subsystemsOf(name).flatMap(({ actions }) => actions))
      .filter(({ endpoint }) => /^[\w./-]+$/.test(endpoint))
      .map(({ endpoint }) => topicOf('+', endpoint))
      .filter((filter) => !USUAL_COMMANDS.some((usual) => topicMatches(usual, filter)));
    return [...USUAL_COMMANDS, ...new Set(own)];
  }

  function announced() {
    const heard = broker.retained.matching(`${DISCOVERY_PREFIX}/+/+/+/config`).filter(({ simulated }) => !simulated);
    return heard.filter(({ topic }) => topic !== BRIDGE_DISCOVERY.topic).length;
  }

  context.route('GET broker/home-assistant', () => ({
    isSetUp: accounts.records.get(HOME_ASSISTANT_ACCOUNT) !== undefined,
    isConnected: broker.status().clients.some(({ username }) => username === HOME_ASSISTANT_ACCOUNT),
    entities: announced(),
  }));

  context.route('POST broker/home-assistant', async ({ body, actor }) => {
    if (broker.isExternal) {
      const advice = 'Point Home Assistant at that one, with an account from the Broker page.';
      throw new AppError(409, 'external_broker', `Wirebench already runs on a broker that speaks MQTT 5. ${advice}`);
    }
    const { host, port } = broker.boardAddress;
    const tls = body.tls ? broker.boardTls : undefined;
    if (tls && 'problem' in tls) throw new AppError(409, 'no_tls', tls.problem);
    // An account that is there keeps its filters, which the user may have narrowed.
    const bridge = accounts.records.get(HOME_ASSISTANT_ACCOUNT)
      ? await accounts.renew(HOME_ASSISTANT_ACCOUNT, actor)
      : await accounts.create({ name: HOME_ASSISTANT_ACCOUNT, read: ['#'], write: commandFilters() }, actor);
    await context.bus.publish(BRIDGE_DISCOVERY.topic, BRIDGE_DISCOVERY.payload, { retain: true, qos: 1 });
    const signIn = { username: 'homeassistant', password: newPassword(), port: body.listenPort };
    const wirebench = { host: body.host || host, port, ...tls };
    return { ...signIn, files: mosquittoFiles({ bridge, wirebench, listener: { ...signIn, host: body.listenOn } }) };
  });

  context.onDispose(
    accounts.records.onChange(({ kind, item }) => {
      if (kind !== 'delete' || item.name !== HOME_ASSISTANT_ACCOUNT) return;
      context.bus
        .publish(BRIDGE_DISCOVERY.topic, '', { retain: true })
        .catch((err: unknown) => log.warn({ err }, "Could not clear the bridge's discovery"));
    }),
  );
}
