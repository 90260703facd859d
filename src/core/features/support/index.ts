import { release } from 'node:os';
import { join } from 'node:path';
import { NOTICES_FILE, type About } from '@shared/support/about';
import { notFound } from '@shared/api/errors';
import { version } from '../../../../package.json';
import type { FeatureContext } from '../../feature';
import { downloadReply } from '../../http/route';
import { readIfPresent } from '../../store/durable-files';
import type { Esphome } from '../esphome';
import { supportBundle } from './bundle';
import { addHealthRoute } from './health';

/** What this installation is, and how it is doing. */
export function startSupport(context: FeatureContext, { esphome }: { esphome: Esphome }) {
  const { services } = context;
  const { paths } = services;

  const about = (): About => ({
    version,
    system: `${process.platform} ${release()} ${process.arch}`,
    node: process.versions.node,
    electron: process.versions.electron,
    dataFolder: paths.data,
  });

  const bundle = () => supportBundle(services, about(), esphome);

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
