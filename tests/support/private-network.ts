import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { peer } from './peers';
import { scratchFolder } from './scratch';

/**
 * A computer in a network namespace of its own, with only loopback until `addLan` gives it more. Nothing that runs on
 * it can reach the real network. Run the product there with `serve(folder, { launcher: computer.launcher })`.
 */
export async function privateComputer() {
  const children = [];
  const servers = [];

  /** Starts a program that prints a line of JSON when it is ready, and answers each line of JSON with another. */
  async function start([program, ...args]) {
    const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    children.push(child);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    async function answer() {
      const { done, value } = await lines.next();
      if (done) throw new Error(`This ended early: ${args.join(' ')}`);
      return JSON.parse(value);
    }
    await answer();
    const ask = (request) => (child.stdin.write(`${JSON.stringify(request)}\n`), answer());
    return { pid: child.pid, ask, stop: () => (child.stdin.end(), once(child, 'exit')) };
  }

  async function namespace(unshare) {
    const { pid } = await start([...unshare, '--net', 'sh', '-c', 'echo true; exec cat']);
    const launcher = [peer('nsenter'), `--target=${pid}`, '--user', '--net', '--preserve-credentials'];
    const ip = (words) => execFileSync(launcher[0], [...launcher.slice(1), peer('ip'), ...words.split(' ')]);
    ip('link set lo up');
    return { pid, launcher, ip, start: (command) => start([...launcher, ...command]) };
  }

  const computer = await namespace([peer('unshare'), '--map-root-user']);
  let lanCount = 0;
  return {
    ...computer,

    /**
     * Cables the computer, as `PREFIX.1`, to another namespace for boards. That has `address`, and answers at every
     * address from `PREFIX.128` up as well. Its `launcher` runs a program there.
     */
    async addLan(prefix = '192.168.77') {
      const boards = await namespace([...computer.launcher, peer('unshare')]);
      const name = `lan${lanCount++}`;
      computer.ip(`link add name ${name} type veth peer name eth0 netns ${boards.pid}`);
      computer.ip(`address add ${prefix}.1/24 dev ${name}`);
      computer.ip(`link set ${name} up`);
      boards.ip(`address add ${prefix}.2/24 dev eth0`);
      boards.ip('link set eth0 up');
      boards.ip(`route add local ${prefix}.128/25 dev lo`);
      return { ...boards, name, address: `${prefix}.2` };
    },

    /** Makes a loopback port of the computer reachable from the test and its browser. Gives the port to use here. */
    async forward(port) {
      const path = join(scratchFolder(), 'port');
      const relay = `const net = require('net');
        net.createServer((near) => require('stream').pipeline(near, net.connect(${port}, '127.0.0.1'), near, () => {}))
          .listen(process.argv[1], () => console.log(true));`;
      await computer.start([process.execPath, '-e', relay, path]);
      const server = createServer((near) => pipeline(near, connect(path), near, () => {}));
      servers.push(server);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return server.address().port;
    },

    close() {
      for (const server of servers) server.close();
      for (const child of children) child.kill('SIGKILL');
    },
  };
}
