import { homedir } from 'node:os';
import dayjs from 'dayjs';
import type { About } from '@shared/support/about';
import { messageOf } from '@shared/api/errors';
import { listQuery } from '@shared/api/list-query';
import type { Services } from '../../feature';
import { logFilesOf } from '../../log';
import { readIfPresent } from '../../store/durable-files';
import type { Esphome } from '../esphome';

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

/** One file that tells a helper why this installation misbehaves. It holds no secret. */
export async function supportBundle(
  services: Services,
  about: About,
  esphome: Esphome,
): Promise<{ name: string; text: string }> {
  const { paths, broker, settings, store, sources, events } = services;

  async function logLines(): Promise<unknown[]> {
    const texts = await Promise.all(logFilesOf(paths.data).map(readIfPresent));
    return texts.join('\n').split('\n').filter(Boolean).slice(-LOG_LINES).map(parsedIfJson);
  }

  /** Only the named fields, so that what users put in their records stays out. */
  async function recent(source: string, fields: string[]): Promise<object[]> {
    const { items } = await sources.get(source)!.list(listQuery({ itemsPerPage: RECENT_ITEMS }));
    return items.map((item) => Object.fromEntries(Object.entries(item).filter(([name]) => fields.includes(name))));
  }

  await events.flush();
  const { clients, ...brokerStatus } = broker.status();
  const document = {
    format: BUNDLE_FORMAT,
    created: new Date().toISOString(),
    about: { ...about, uptimeSeconds: Math.round(process.uptime()), residentBytes: process.memoryUsage.rss() },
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
