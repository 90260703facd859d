import type { Health } from '@shared/support/health';
import type { FeatureContext } from '../../feature';
import { diskProbe } from '../../store/disk-space';

const DISK_FULL =
  'The disk that holds the data folder is full, so nothing new is saved. Lower the size of the telemetry history or ' +
  'of the event log in Settings, delete backups, or free space elsewhere on that disk.';

export function addHealthRoute(context: FeatureContext): void {
  const { paths, log, listening } = context.services;
  const started = new Date().toISOString();
  const isFull = diskProbe(paths.data);
  if (listening) {
    const warning = isFull().then((full) => full && log.warn(DISK_FULL));
    context.onDispose(() => warning);
  }
  context.route('GET health', async (): Promise<Health> =>
    (await isFull()) ? { status: 'disk_full', started, problem: DISK_FULL } : { status: 'ok', started },
  );
}
