import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startTestCore } from '../support/core';
import { peer } from '../support/peers';
import { ask } from '../support/scripted-model';

const KEY = 'key-of-this-run';
let core, server, address;
const configure = (values) => core.api.post('settings/assistant', { address, key: KEY, tools: true, ...values });

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

beforeAll(async () => {
  const model = process.env.WIREBENCH_TEST_MODEL;
  if (!model) throw new Error('Set WIREBENCH_TEST_MODEL to the GGUF file of an instruction model.');
  const port = await freePort();
  address = `http://127.0.0.1:${port}`;
  const options = `--jinja --host 127.0.0.1 --port ${port} --api-key ${KEY} -c 4096 -np 1 -n 200 -t 1 --temp 0`;
  server = spawn(peer('llama-server'), ['-m', model, ...options.split(' ')], { stdio: 'ignore' });
  core = await startTestCore();
  const health = () => fetch(`${address}/health`).then(({ status }) => status, String);
  await vi.waitUntil(async () => (await health()) === 200, { timeout: 100_000, interval: 250 });
});
afterAll(async () => {
  server?.kill();
  await core?.close();
});

test('the connection test passes with the right key, and names a wrong one', async () => {
  await configure({ key: 'another-key' });
  expect((await core.api.post('assistants/test')).body.code).toBe('model_key');
  await configure();
  expect((await core.api.post('assistants/test')).data.milliseconds).toBeGreaterThan(0);
});

test('it answers from the context, word by word', async () => {
  await configure({ tools: false });
  const context = [{ id: 'wiring', text: 'The relay is wired to GPIO26.' }];
  const { said, events } = await ask(core.api, 'Which GPIO is the relay wired to?', { context });
  console.log(said);
  expect(said).toContain('26');
  expect(events.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
});

test('the server takes the tools, and whatever the model does with them changes nothing', async () => {
  await configure();
  const { data: definition } = await core.api.get('devicedefinitions/demo');
  const { status, said, tools, proposals, failure } = await ask(core.api, 'Add a DHT22.', { open: { definition } });
  console.log({ said, tools, proposals, failure });
  expect(status).toBe(200);
  expect([undefined, 'model_length', 'model_steps']).toContain(failure?.code);
  expect((await core.api.get('devicedefinitions/demo')).data).toEqual(definition);
});

test("a question past the model's context says so", async () => {
  await configure();
  const context = [{ id: 'numbers', text: '1 2 3 4 5 6 7 8 9 '.repeat(800) }];
  expect((await ask(core.api, 'Sum up', { context })).failure.code).toBe('model_context');
});

test('a server that dies in mid-answer is a stream cut short, and then unreachable', async () => {
  await configure({ tools: false });
  const response = await fetch(`${core.url}/adminapi/v1/assistants`, {
    method: 'POST',
    headers: { authorization: `Bearer ${core.api.token}` },
    body: JSON.stringify({ messages: [{ role: 'user', content: 'Write a long story about a relay.' }] }),
  });
  server.kill('SIGKILL');
  expect(await response.text()).toContain('"code":"stream_cut"');
  expect((await ask(core.api, 'Hello')).failure.code).toBe('model_unreachable');
});
