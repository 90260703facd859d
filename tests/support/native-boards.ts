import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { peer, run } from './peers';

const script = (name) => join(import.meta.dirname, 'native', name);

export const keyOf = (fill) => Buffer.alloc(32, fill).toString('base64');

export const AIR = [
  'ListEntitiesSensorResponse',
  { key: 1, name: 'Air', unitOfMeasurement: '°C', accuracyDecimals: 1 },
];
export const PUMP = ['ListEntitiesSwitchResponse', { key: 2, name: 'Pump' }];
export const airIs = (state) => ['SensorStateResponse', { key: 1, state }];

/** Simulated boards on loopback, or in the network namespace of a `launcher`, in one Python process. A message is `[its name in api.proto, its fields]`. */
export function nativeBoards(launcher = []) {
  const [program, ...args] = [...launcher, peer('python'), script('boards.py')];
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  const [waiting, boards] = [[], []];
  createInterface(child.stdout).on('line', (line) => {
    const { answer, heard, board } = JSON.parse(line);
    if (heard) boards[board].heard.push(heard);
    else waiting.shift()(answer);
  });
  function ask(request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const failed = ended.then(() => Promise.reject(new Error('The simulated boards have ended')));
    return Promise.race([new Promise((resolve) => waiting.push(resolve)), failed]);
  }
  return {
    /** By default it has a sensor and a switch. */
    async add(name, options = {}) {
      const id = boards.length;
      const mac = `02:00:00:00:${id.toString(16).padStart(4, '0').replace(/../, '$&:').toUpperCase()}`;
      const board = {
        name,
        mac,
        /** The commands that it has been sent. */
        heard: [],
        start: (changes) => ask({ do: 'start', id, ...changes }),
        stop: () => ask({ do: 'stop', id }),
        restart: (changes) => board.stop().then(() => board.start(changes)),
        change: (changes) => ask({ do: 'change', id, ...changes }),
        clients: async () => (await board.change()).clients,
        send: (...messages) => ask({ do: 'send', id, messages }),
        write: (hex, times = 1) => ask({ do: 'write', id, hex, times }),
      };
      boards.push(board);
      const { port } = await board.start({
        name,
        mac,
        entities: [AIR, PUMP],
        states: [airIs(19.25), ['SwitchStateResponse', { key: 2 }]],
        ...options,
        info: {
          esphomeVersion: '2025.8.1',
          model: 'simulated',
          compilationTime: 'Aug 30 2025, 10:00:00',
          ...options.info,
        },
      });
      return Object.assign(board, { port, address: `127.0.0.1:${port}` });
    },
    stream: (seconds) => ask({ do: 'stream', seconds }),
    async close() {
      child.kill();
      await ended;
    },
  };
}

/** The board as `aioesphomeapi` sees it. */
export async function judge(port, key) {
  const { code, stdout, output } = await run(peer('python'), [script('judge.py'), String(port), ...(key ? [key] : [])]);
  if (code !== 0) throw new Error(output);
  return JSON.parse(stdout);
}
