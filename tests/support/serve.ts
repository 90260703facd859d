import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ADMIN } from './core';
import { CLI, wirebench } from './peers';

export async function addAdmin(dataFolder) {
  const args = ['user', 'add', ADMIN.username, '--group', 'admin', '--password-stdin', '--data', dataFolder];
  const { code, output } = await wirebench(args, { input: ADMIN.password });
  if (code !== 0) throw new Error(output);
}

/** `wirebench serve` as a process of its own, on free loopback ports. `launcher` is a command to run it under. */
export async function serve(dataFolder, { args = [], env, launcher = [] } = {}) {
  const ports = ['--port', '0', '--mqtt-port', '0', '--mqtt-host', '127.0.0.1'];
  const [program, ...rest] = [...launcher, process.execPath, CLI, 'serve', '--data', dataFolder, ...ports, ...args];
  const child = spawn(program, rest, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => (output += chunk));
    child.stdout.on('data', (chunk) => /running at/.test((output += chunk)) && resolve());
    exited.then(() => reject(new Error(`wirebench serve ended: ${output}`)), reject);
  });
  return {
    pid: child.pid,
    url: /running at (\S+)/.exec(output)[1],
    mqttPort: Number(/MQTT port: (\d+)/.exec(output)?.[1]),
    output: () => output,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await exited;
    },
  };
}
