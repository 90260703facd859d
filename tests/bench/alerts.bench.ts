import { once } from 'node:events';
import { signIn, succeeding } from '../support/core';
import { PUBACK, publishPacket, rawClient } from '../support/raw-mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { inTurns, median } from './figures';

const DEVICES = 1000;
const RULES = 100;
const MESSAGES_EACH = 10;
const WARM_UP_ROUNDS = 4;
const ROUNDS = 41;
const ENDPOINTS = Array.from({ length: 10 }, (_, at) => `sensor/probe${at}/state`);

/** None of them is met by a reading from 20 to 32. Each covers every device. */
const CONDITIONS = [
  (at) => ({ above: 40 + at, hysteresis: 1, forSeconds: 60 }),
  (at) => ({ below: -at }),
  (at) => ({ condition: 'equal', equals: 100 + at }),
  (at) => ({ condition: 'unchanged', forSeconds: 3600 + at }),
  (at) => ({ condition: 'silent', forSeconds: 3600 + at }),
];

/** A message is acknowledged once it is on disk. Gives how many are, each second. */
async function storedRate({ clients }, endpoints) {
  const bursts = clients.map(({ name }) =>
    Buffer.concat(
      Array.from({ length: MESSAGES_EACH }, (_, n) =>
        publishPacket(`${name}/${endpoints[n % endpoints.length]}`, `${20 + n / 8}`, n + 1),
      ),
    ),
  );
  async function send({ client }, at) {
    const all = client.counts[PUBACK] + MESSAGES_EACH;
    client.write(bursts[at]);
    while (client.counts[PUBACK] < all) await once(client, 'counted');
  }
  const start = performance.now();
  await Promise.all(clients.map(send));
  return (DEVICES * MESSAGES_EACH * 1000) / (performance.now() - start);
}

async function startFleet() {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const server = await serve(dataFolder);
  const api = await signIn(server.url);
  const post = succeeding(() => api);
  const { names } = await post('fleet/devices', { deviceDefinition: 'demo', prefix: 'bin', count: DEVICES });
  const clients = [];
  for (const name of names) {
    const { mqttPassword } = (await api.get(`devices/${name}`)).data;
    clients.push({ name, client: await rawClient(server.mqttPort, name, name, mqttPassword) });
  }
  return { server, api, post, clients };
}

async function setRules({ api, post }, rules) {
  for (const { id } of (await api.get('alertrules?all=1')).data.items) await post(`alertrules/${id}/delete`);
  for (const rule of rules) await post('alertrules', rule);
}

/** Two hubs take short turns, so that a busy moment costs each alike. */
export async function measure(report) {
  const [bare, ruled] = await Promise.all([startFleet(), startFleet()]);
  try {
    await setRules(bare, []);
    for (const [label, endpoints] of [
      ['over 10 readings', ENDPOINTS],
      ['all on the one reading that is sent', ENDPOINTS.slice(0, 1)],
    ]) {
      const rules = Array.from({ length: RULES }, (_, at) => ({
        name: `rule${at}`,
        endpoint: endpoints[Math.floor(at / CONDITIONS.length) % endpoints.length],
        ...CONDITIONS[at % CONDITIONS.length](at),
      }));
      await setRules(ruled, rules);
      const contenders = [bare, ruled].map((fleet) => () => storedRate(fleet, endpoints));
      await inTurns(WARM_UP_ROUNDS, contenders);
      const [none, all] = await inTurns(ROUNDS, contenders);
      report(`1,000 devices with 100 rules, ${label}`, median(all.map((rate, at) => rate / none[at])), {
        unit: 'x the stored rate with none',
        atLeast: 0.9,
        detail: `${Math.round(median(all))} and ${Math.round(median(none))} a second`,
      });
    }
    await ruled.post('alertrules', { name: 'met', endpoint: ENDPOINTS[0], above: 0 });
    await storedRate(ruled, ENDPOINTS);
    const { alerts } = (await ruled.api.get('fleet')).data;
    report('Alerts from a rule that every device meets', alerts.length, { atLeast: DEVICES, atMost: DEVICES });
  } finally {
    for (const { clients, server } of [bare, ruled]) {
      for (const { client } of clients) client.destroy();
      await server.stop();
    }
  }
}
