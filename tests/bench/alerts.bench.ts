import { signIn, succeeding } from '../support/core';
import { PUBACK, publishPacket, rawClient } from '../support/raw-mqtt';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';
import { inTurns, median } from './figures';

const DEVICES = 1000;
const RULES = 100;
const MESSAGES_EACH = 60;
const IN_FLIGHT = 10;
const ROUNDS = 9;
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
async function storedRate(clients, endpoints) {
  const packets = clients.map(({ name }) =>
    Array.from({ length: MESSAGES_EACH }, (_, n) =>
      publishPacket(`${name}/${endpoints[n % endpoints.length]}`, `${20 + (n % 97) / 8}`, n + 1),
    ),
  );
  const pump = ({ client }, at) =>
    new Promise((resolve) => {
      const before = client.counts[PUBACK];
      let sent = 0;
      const topUp = () => {
        const stored = client.counts[PUBACK] - before;
        if (stored === MESSAGES_EACH) resolve(client.off('counted', topUp));
        else if (stored === sent) client.write(Buffer.concat(packets[at].slice(sent, (sent += IN_FLIGHT))));
      };
      client.on('counted', topUp);
      topUp();
    });
  const start = performance.now();
  await Promise.all(clients.map(pump));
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

export async function measure(report) {
  const { server, api, post, clients } = await startFleet();
  async function rateWith(rules, endpoints) {
    for (const { id } of (await api.get('alertrules?all=1')).data.items) await post(`alertrules/${id}/delete`);
    for (const rule of rules) await post('alertrules', rule);
    // The first messages after a change have each device's rules chosen again.
    await storedRate(clients, endpoints);
    return storedRate(clients, endpoints);
  }
  try {
    for (const [label, endpoints] of [
      ['over 10 readings', ENDPOINTS],
      ['all on the one reading that is sent', ENDPOINTS.slice(0, 1)],
    ]) {
      const rules = Array.from({ length: RULES }, (_, at) => ({
        name: `rule${at}`,
        endpoint: endpoints[Math.floor(at / CONDITIONS.length) % endpoints.length],
        ...CONDITIONS[at % CONDITIONS.length](at),
      }));
      const [none, all] = await inTurns(ROUNDS, [() => rateWith([], endpoints), () => rateWith(rules, endpoints)]);
      report(`1,000 devices with 100 rules, ${label}`, median(all.map((rate, at) => rate / none[at])), {
        unit: 'x the stored rate with none',
        atLeast: 0.9,
        detail: `${Math.round(median(all))} and ${Math.round(median(none))} a second`,
      });
    }
    await post('alertrules', { name: 'met', endpoint: ENDPOINTS[0], above: 0 });
    await storedRate(clients, ENDPOINTS);
    report('Alerts from a rule that every device meets', (await api.get('fleet')).data.alerts.length, {
      atLeast: DEVICES,
      atMost: DEVICES,
    });
  } finally {
    for (const { client } of clients) client.destroy();
    await server.stop();
  }
}
