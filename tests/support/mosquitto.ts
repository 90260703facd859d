import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { ACCESS_FILES } from '@core/features/broker/access-files';
import { peer, run } from './peers';
import { scratchFolder } from './scratch';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Writes a certificate for 127.0.0.1 that is its own authority, and its key. */
export function selfSigned(certificate, key) {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1';
  return run(peer('openssl'), [...request.split(' '), '-keyout', key, '-out', certificate]);
}

/** A real Mosquitto on loopback, with the password and access files that `api`'s Wirebench exports. */
export function mosquittoOn(port, more = []) {
  const folder = scratchFolder();
  const configuration = [
    `listener ${port} 127.0.0.1`,
    `user ${userInfo().username}`,
    `password_file ${join(folder, 'mosquitto.passwd')}`,
    `acl_file ${join(folder, 'mosquitto.acl')}`,
    'max_queued_messages 0',
    'set_tcp_nodelay true',
    ...more,
  ];
  writeFileSync(join(folder, 'mosquitto.conf'), `${configuration.join('\n')}\n`);
  let child;
  let wholeLog = '';
  const logged = (pattern) =>
    new Promise((resolve, reject) => {
      let log = '';
      const onExit = () => reject(new Error(`Mosquitto ended: ${log}`));
      const listener = (chunk) => {
        if (!pattern.test((log += chunk))) return;
        child.stderr.off('data', listener);
        child.off('exit', onExit);
        resolve();
      };
      child.stderr.on('data', listener);
      child.once('exit', onExit);
    });
  /** Starts it, or has it read the files again. */
  async function loadFiles(textOf) {
    for (const name of ['mosquitto.passwd', 'mosquitto.acl'])
      writeFileSync(join(folder, name), await textOf(name), { mode: 0o600 });
    if (child) child.kill('SIGHUP');
    else {
      child = spawn(peer('mosquitto'), ['-c', join(folder, 'mosquitto.conf')], { stdio: ['ignore', 'ignore', 'pipe'] });
      child.stderr.on('data', (chunk) => (wholeLog += chunk));
    }
    await logged(/ running|Reloading config/);
  }
  return {
    get pid() {
      return child.pid;
    },
    log: () => wholeLog,
    load: (api) => loadFiles(async (name) => (await api.get(`broker/files/${name}`)).text),
    /** With one account instead, which may use every topic, and any devices' own. */
    admit: (account, devices = []) => loadFiles((name) => ACCESS_FILES[name](devices, account)),
    async stop() {
      if (child?.kill()) await once(child, 'exit');
      child = undefined;
    },
  };
}
