import { homedir, release } from 'node:os';
import { join } from 'node:path';
import dayjs from 'dayjs';
import { NOTICES_FILE, type About } from '@shared/support/about';
import { messageOf, notFound } from '@shared/api/errors';
import { listQuery } from '@shared/api/list-query';
import { version } from '../../../../package.json';
import type { FeatureContext } from '../../feature';
import { downloadReply } from '../../http/route';
import { logFilesOf } from '../../log';
import { readIfPresent } from '../../store/durable-files';
import type { Esphome } from '../esphome';
import { addHealthRoute } from './health';

const BUNDLE_FORMAT = 1;
const LOG_LINES = 1000;
const RECENT_ITEMS = 100;

function parsedIfJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

/** The home folder's name is often the user's. */
const withoutHome = (_key: string, value: unknown) =>
  typeof value === 'string' && homedir().length > 1 ? value.replaceAll(homedir(), '~') : value;

/** What this installation is, and one file that tells a helper why it misbehaves. */
export function startSupport(context: FeatureContext, { esphome }: { esphome: Esphome }) {
  const { services } = context;
  const { paths, broker, settings, store, sources, events } = services;

  const about = (): About => ({
    version,
    system: `${process.platform} ${release()} ${process.arch}`,
    node: process.versions.node,
    electron: process.versions.electron,
    dataFolder: paths.data,
  });

  async function logLines(): Promise<unknown[]> {
    const texts = await Promise.all(logFilesOf(paths.data).map(readIfPresent));
    return texts.join('\n').split('\n').filter(Boolean).slice(-LOG_LINES).map(parsedIfJson);
  }

  /** Only the named fields, so that what users put in their records stays out. */
  async function recent(source: string, fields: string[]): Promise<object[]> {
    const { items } = await sources.get(source)!.list(listQuery({ itemsPerPage: RECENT_ITEMS }));
    return items.map((item) => Object.fromEntries(Object.entries(item).filter(([name]) => fields.includes(name))));
  }

  async function bundle(): Promise<{ name: string; text: string }> {
    await events.flush();
    const { clients, ...brokerStatus } = broker.status();
    const document = {
      format: BUNDLE_FORMAT,
      created: new Date().toISOString(),
      about: { ...about(), uptimeSeconds: Math.round(process.uptime()), residentBytes: process.memoryUsage.rss() },
      esphome: await esphome.status().catch(messageOf),
      broker: { ...brokerStatus, clients: clients.length },
      settings: Object.fromEntries([...settings.sections].map(([name, section]) => [name, section.view().values])),
      records: Object.fromEntries([...store.collections].map(([name, { size }]) => [name, size])),
      flashes: await recent('flashes', ['created', 'device', 'via', 'port', 'chip', 'result', 'error', 'check']),
      events: await recent('events', ['created', 'path', 'from']),
      log: await logLines(),
    };
    return {
      name: `wirebench-support-${dayjs().format('YYYY-MM-DD-HHmmss')}.json`,
      text: `${JSON.stringify(services.secrets.forOutsiders().data(document), withoutHome, 2)}\n`,
    };
  }

  addHealthRoute(context);
  context.route('GET about', about);
  context.route('GET about/notices', async () => {
    const text = await readIfPresent(join(paths.app, 'out', NOTICES_FILE));
    if (!text) throw notFound('The notices are not built. Run "npm run build".');
    return downloadReply(NOTICES_FILE, text, 'text/plain; charset=utf-8');
  });
  context.route('GET support-bundle', () =>
    bundle().then(({ name, text }) => downloadReply(name, text, 'application/json')),
  );

  return { about, bundle };
}
