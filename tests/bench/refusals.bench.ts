import { apiClient, signIn } from '../support/core';
import { scratchFolder } from '../support/scratch';
import { addAdmin, serve } from '../support/serve';

const MB = 1024 * 1024;
const LOGIN = '/adminapi/v1/auth/login';
const IMPORT = '/adminapi/v1/records/groups/import';
const rows = (count, rowOf) => Array.from({ length: count }, (_, n) => rowOf(n));

const ACCEPTED = 'A CSV of 100,000 rows that is imported';

const INPUTS = [
  ['10 MB of [ at the sign-in', LOGIN, () => '['.repeat(10 * MB)],
  ['10 MB of empty objects at the sign-in', LOGIN, () => `[${'{},'.repeat(3_400_000)}{}]`],
  ['10 MB of [ as a record', '/adminapi/v1/groups', () => '['.repeat(10 * MB)],
  [
    'A CSV of 2 million rows',
    IMPORT,
    () => `name,workspaces,admin\n${rows(2e6, (n) => `group${n},workbench,no`).join('\n')}`,
  ],
  ['A CSV of 2 million quoted rows', IMPORT, () => `name,admin\n${rows(2e6, (n) => `"group${n}",no`).join('\n')}`],
  [
    'A CSV of 100,000 rows whose last is wrong',
    `${IMPORT}?commit=1`,
    () => `name,admin\n${rows(99_999, (n) => `group${n},no`).join('\n')}\nlast,perhaps`,
  ],
  [ACCEPTED, `${IMPORT}?commit=1`, () => `name,admin\n${rows(100_000, (n) => `group${n},no`).join('\n')}`],
  ['A JSON file of 2 million rows', IMPORT, () => `[${rows(2e6, (n) => `{"name":"grüppe${n}"}`)}]`],
  ['JSON Lines of 2 million rows', IMPORT, () => rows(2e6, (n) => `{"name":"group${n}"}`).join('\n')],
];

/** Loaded into the core. On a signal it prints the event loop's longest stall since the last one. */
const PROBE = `import { monitorEventLoopDelay } from 'node:perf_hooks';
const delays = monitorEventLoopDelay({ resolution: 1 });
delays.enable();
process.on('SIGUSR2', () => { console.log('stall', delays.max / 1e6); delays.reset(); });`;

export async function measure(report) {
  const dataFolder = scratchFolder();
  await addAdmin(dataFolder);
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PROBE).replaceAll("'", '%27')}` };
  const server = await serve(dataFolder, { env });
  const stalls = () => [...server.output().matchAll(/stall (\S+)/g)].map(([, ms]) => Number(ms));
  async function longestStall() {
    const before = stalls().length;
    process.kill(server.pid, 'SIGUSR2');
    for (let wait = 0; wait < 500 && stalls().length === before; wait++)
      await new Promise((next) => setTimeout(next, 20));
    return stalls()[before];
  }
  try {
    const api = await signIn(server.url);
    for (const [label, path, textOf] of INPUTS) {
      const body = Buffer.from(textOf());
      await longestStall();
      const began = performance.now();
      const { status, body: answer } = await (path === LOGIN ? apiClient(server.url) : api).post(path, body);
      const seconds = ((performance.now() - began) / 1000).toFixed(2);
      if (!(label === ACCEPTED ? [200] : [400, 413]).includes(status))
        throw new Error(`${label} was answered with ${status}`);
      const detail = `answered after ${seconds} s: ${answer.error?.slice(0, 50) ?? 'done'}`;
      report(`${label}, longest stall`, await longestStall(), { unit: 'ms', atMost: 100, detail });
    }
  } finally {
    await server.stop();
  }
}
