import { succeeding } from './core';
import { mqttClient } from './mqtt';

export const HOUSE = { username: 'house', password: 'attic-door-7' };

const ENTITIES = `switch:
  - { platform: gpio, pin: 26, name: Relay }
sensor:
  - { platform: adc, pin: 34, name: Volts }
`;

/** A device whose board runs a file as it is. `mqtt` is that section, in which `!secret` finds `house` and `door`. */
export async function addKeptDevice(core, name, hostname, mqtt, { entities = ENTITIES, imported } = {}) {
  const post = succeeding(() => core.api);
  const settings = { broker: '127.0.0.1', username: '!secret house', password: '!secret door', ...mqtt };
  const lines = Object.entries(settings).map(([key, value]) => `  ${key}: ${value}\n`);
  const head = `esphome:\n  name: ${hostname}\nesp32:\n  board: esp32dev\nwifi:\n  ssid: home\n`;
  const yaml = `${head}mqtt:\n${lines.join('')}${entities}`;
  await post('imports/esphome', { name, yaml, secrets: { house: HOUSE.username, door: HOUSE.password } });
  const { config } = core.features.definitions.definitions.require(name);
  await post(`devicedefinitions/${name}`, {
    config: { ...config, imported: { ...config.imported, keepsIdentity: true, ...imported } },
  });
  await post('devices', { name, hostname, deviceDefinition: name });
}

/** A client that connects, subscribes and announces itself in ESPHome's order. `say` publishes under its prefix. */
export async function boardClient(core, hostname, { prefix = hostname, birth, will, ...options } = {}) {
  const status = (payload) => ({ topic: `${prefix}/status`, payload });
  const client = await mqttClient(core, {
    ...HOUSE,
    clientId: `${hostname}-a4cf12000001`,
    clean: false,
    will: { ...(will ?? status('offline')), retain: true },
    ...options,
  });
  const publish = (topic, payload) => client.publishAsync(topic, payload, { retain: true, qos: 1 });
  const say = (endpoint, payload) => publish(`${prefix}/${endpoint}`, payload);
  await client.subscribeAsync(['esphome/discover', `esphome/ping/${hostname}`], { qos: 2 });
  await client.subscribeAsync(`${prefix}/switch/relay/command`);
  await publish(`esphome/discover/${hostname}`, JSON.stringify({ ip: '192.0.2.9', name: hostname }));
  await say('version', 'v7');
  const { topic, payload } = birth ?? status('online');
  await publish(topic, payload);
  await publish(`homeassistant/switch/${hostname}/relay/config`, '{}');
  await say('switch/relay/state', 'OFF');
  return Object.assign(client, { say, loseNetwork: () => client.stream.destroy() });
}
