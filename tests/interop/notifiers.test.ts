import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { deliveriesOf } from '../support/alerts';
import { startTestCore, succeeding } from '../support/core';
import { freePort } from '../support/mosquitto';
import { deviceClient } from '../support/mqtt';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

/** What would be a header, the end of a mail, an encoded word, a template and mark-up, were it not kept as text. */
const AWKWARD = 'é🙂\r\nBcc: x@y.test\r\n.\r\n=?utf-8?B?aGk=?= {{.a}} <b>';
const AS_TEXT = 'é🙂 Bcc: x@y.test . =?utf-8?B?aGk=?= {{.a}} <b>';
const AS_HEADING = AS_TEXT.replaceAll('=?', '= ?');
const PASSWORD = 'mail-secret-71';

let core;
const post = succeeding(() => core.api);
const folder = scratchFolder();
const [certificate, key] = ['certificate.pem', 'key.pem'].map((name) => join(folder, name));
beforeAll(async () => {
  core = await startTestCore();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  await run(peer('openssl'), [...request.split(' '), '-out', certificate, '-keyout', key]);
});
afterAll(() => core.close());

function started(program, args) {
  const child = spawn(peer(program), args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill() && (await exited)));
  return child;
}

/** Raises an alert whose message holds what the device sent. */
async function raise(name) {
  const endpoint = `sensor/${name}/state`;
  await post('alertrules', { name, condition: 'unchanged', endpoint, forSeconds: 0.1, notifiers: [name] });
  await (await deviceClient(core, 'demo')).publishAsync(`demo/${endpoint}`, AWKWARD, { qos: 1 });
}

const failureOf = async (name, changes) => {
  await post(`notifiers/${name}`, changes);
  return (await core.api.post(`notifiers/${name}/test`)).body.error;
};

test('ntfy gets an alert that waited for it to start, over HTTPS and with a token', async () => {
  const [plain, secure] = [await freePort(), await freePort()];
  const token = `tk_${'a1'.repeat(14)}z`;
  const configuration = {
    'listen-http': `127.0.0.1:${plain}`,
    'listen-https': `127.0.0.1:${secure}`,
    'cert-file': certificate,
    'key-file': key,
    'auth-file': join(folder, 'users.db'),
    'auth-default-access': 'read-only',
    // Any hash of the right shape, since only the token is used.
    'auth-users': [`ops:$2a$10$${'a'.repeat(53)}:admin`],
    'auth-tokens': [`ops:${token}`],
  };
  writeFileSync(join(folder, 'ntfy.yml'), JSON.stringify(configuration));
  const url = `https://127.0.0.1:${secure}/farm`;
  await post('notifiers', { name: 'phone', type: 'ntfy', url, token, certificate: readFileSync(certificate, 'utf8') });
  await raise('phone');
  await expect
    .poll(() => deliveriesOf(core, 'phone'))
    .toMatchObject([{ reason: expect.stringContaining('Nothing is listening') }]);

  started('ntfy', ['serve', '--config', join(folder, 'ntfy.yml')]);
  await expect.poll(() => deliveriesOf(core, 'phone')).toMatchObject([{ state: 'sent' }]);
  await post('notifiers/phone/test');
  const held = await (await fetch(`http://127.0.0.1:${plain}/farm/json?poll=1`)).text();
  expect(
    held
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      title: `demo: Phone has stayed at ${AS_HEADING} for 0.1 seconds`,
      message: expect.stringContaining(AS_TEXT),
      priority: 4,
      sequence_id: (await deliveriesOf(core, 'phone'))[0].id,
    },
    { title: 'A test from Wirebench' },
  ]);
  expect(await failureOf('phone', { token: null })).toBe('The server answered 403 Forbidden.');
  expect(await failureOf('phone', { certificate: null })).toContain('self-signed certificate');
});

test("aiosmtpd gets mail in each kind of security, and a device's text adds no header", async () => {
  const lines = [];
  const server = started('python', [
    join(import.meta.dirname, '../support/mail-server.py'),
    certificate,
    key,
    PASSWORD,
  ]);
  createInterface(server.stdout).on('line', (line) => lines.push(JSON.parse(line)));
  await expect.poll(() => lines).toHaveLength(1);
  const ports = lines.shift();
  const to = ['ops@example.test', 'night@example.test'];
  const account = { host: '127.0.0.1', port: ports.starttls, username: 'wirebench', password: PASSWORD };
  const trusted = readFileSync(certificate, 'utf8');
  await post('notifiers', {
    name: 'mail',
    type: 'email',
    ...account,
    from: 'hub@example.test',
    to,
    certificate: trusted,
  });
  await raise('mail');
  await expect.poll(() => lines).toHaveLength(1);
  const [{ id }] = await deliveriesOf(core, 'mail');
  expect(lines[0]).toMatchObject({
    to,
    headers: {
      subject: `demo: Mail has stayed at ${AS_HEADING} for 0.1 seconds`,
      'message-id': `<${id}@wirebench.invalid>`,
      'content-type': expect.stringContaining('text/plain'),
    },
    text: expect.stringContaining(AS_TEXT),
  });
  expect(lines[0].headers).not.toHaveProperty('bcc');

  expect(await failureOf('mail', { security: 'tls', port: ports.tls })).toBeUndefined();
  expect(await failureOf('mail', { password: 'not the one' })).toContain('535');
  expect(await failureOf('mail', { certificate: null })).toContain('self-signed certificate');
  expect(await failureOf('mail', { security: 'starttls', port: ports.none })).toContain('STARTTLS');
  expect(await failureOf('mail', { security: 'none', username: null })).toBeUndefined();
  await expect.poll(() => lines).toHaveLength(3);
});
