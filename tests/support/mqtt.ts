import { connectAsync } from 'mqtt';
import { onTestFinished } from 'vitest';
import { ADMIN } from './core';

/** An MQTT client that ends with the test. What it receives collects in `received`, as `topic payload`. */
export async function mqttClient(core, options = {}) {
  const client = await connectAsync(
    options.url ?? core.services.broker.localUrl,
    { reconnectPeriod: 0, ...options },
    false,
  );
  onTestFinished(() => client.endAsync(true));
  const received = [];
  client.on('error', () => {});
  client.on('message', (topic, payload) => received.push(`${topic} ${payload}`));
  return Object.assign(client, { received });
}

export const passwordOf = (core, name) => core.features.devices.devices.require(name).mqttPassword;

/** What its stored rows and state are kept under. */
export const uidOf = (core, name) => core.features.devices.names.uidOf(name);

export const deviceClient = (core, name, options) =>
  mqttClient(core, { username: name, password: passwordOf(core, name), ...options });

export const adminClient = (core, options) => mqttClient(core, { ...ADMIN, ...options });

export async function addDevice(core, name, fields) {
  const { status, text } = await core.api.post('devices', { name, deviceDefinition: 'demo', ...fields });
  if (status !== 200 && status !== 201) throw new Error(text);
}

export const stateOf = async (core, name) => (await core.api.get(`devices/${name}/state`)).data;
