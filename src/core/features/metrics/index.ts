import { statfs } from 'node:fs/promises';
import { permits } from '@shared/accounts/permissions';
import { version } from '../../../../package.json';
import type { FeatureContext } from '../../feature';
import { RawReply } from '../../http/route';
import { pacer } from '../../pacer';
import type { DevicesFeature } from '../devices';
import { addDeviceMetrics } from './device-metrics';
import { Exposition, EXPOSITION_TYPE } from './exposition';
import { METRIC_HELP, type Metrics } from './metric-names';

/** What Prometheus scrapes. Nothing is kept or counted between two scrapes. */
export function startMetrics(context: FeatureContext, { devices }: { devices: DevicesFeature }): void {
  const { broker, paths, redactor } = context.services;

  async function addHostMetrics(metrics: Metrics) {
    const { user, system } = process.cpuUsage();
    metrics.add('wirebench_build_info', 1, { version });
    metrics.add('process_start_time_seconds', performance.timeOrigin / 1000);
    metrics.add('process_cpu_seconds_total', (user + system) / 1e6);
    metrics.add('process_resident_memory_bytes', process.memoryUsage.rss());
    const disk = await statfs(paths.data).catch(() => undefined);
    metrics.add('wirebench_data_free_bytes', disk && disk.bavail * disk.bsize);
  }

  context.route('GET metrics', async ({ user }) => {
    const metrics: Metrics = new Exposition(METRIC_HELP);
    const { running, retainedMessages, clients } = broker.status();
    metrics.add('wirebench_devices', devices.devices.all().length);
    metrics.add('wirebench_broker_up', running);
    metrics.add('wirebench_broker_retained_messages', retainedMessages);
    if (permits('flashBoards', user) && !broker.isExternal) metrics.add('wirebench_broker_clients', clients.length);
    if (user?.admin) await addHostMetrics(metrics);
    const pause = pacer();
    for (const device of devices.devices.all()) {
      for (const report of devices.reportsOf(device)) addDeviceMetrics(metrics, device, report, redactor);
      await pause();
    }
    return new RawReply(metrics.text(), { 'content-type': EXPOSITION_TYPE });
  });
}
