import { pause } from '@shared/waiting';
import { api } from '../../api/client';
import { confirm } from '../../ui/confirm';

const RESTART_POLL_MS = 300;
const RESTART_POLLS = 2000;

const startedAt = () => api('GET health').then(({ started }) => started);

/** Asks, restores, waits for the core to come back on the restored data, and reloads the page. */
export async function restoreBackup(name: string, send: () => Promise<unknown>): Promise<void> {
  const note = 'All present data is replaced, users included. A backup of it is taken first, and Wirebench restarts.';
  if (!(await confirm({ title: `Restore ${name}?`, note, confirm: 'Restore' }))) return;
  const before = await startedAt();
  await send();
  for (let poll = 0; poll < RESTART_POLLS && (await startedAt().catch(() => before)) === before; poll++) {
    await pause(RESTART_POLL_MS);
  }
  location.reload();
}
