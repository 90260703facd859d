import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { CUSTOM_FOLDER } from '@shared/low-code/code-items';
import type { FeatureContext } from '../../feature';

/** Editors save in several steps, such as a write and then a rename. */
const SETTLE_MS = 30;
/** The watcher drops a change that comes within 50 ms of the last, so the folder is looked at once more after that. */
const RECHECK_MS = 150;

/** Calls `sync` after an outside editor has changed something under `files/custom`, and `onNotice` at once. */
export function watchCustomFolder(
  context: FeatureContext,
  root: string,
  sync: () => unknown,
  onNotice: (path: string) => void,
): void {
  let timers: NodeJS.Timeout[] = [];
  // From the root, so that the folder can be deleted and made again.
  const ignored = (path: string) => {
    const parts = relative(root, path).split(sep);
    return (
      parts[0] !== '' &&
      (parts[0] !== CUSTOM_FOLDER || parts.some((part) => part === 'node_modules' || part.startsWith('.')))
    );
  };
  const watcher = watch(root, { ignored, ignoreInitial: true, followSymlinks: false, atomic: false });
  watcher.on('error', (err) =>
    context.services.log.error({ err }, 'Changes from outside editors are not being noticed'),
  );
  const onDiskChange = () => {
    timers.forEach(clearTimeout);
    timers = [SETTLE_MS, RECHECK_MS].map((delay) => setTimeout(() => void sync(), delay));
  };
  watcher.on('all', onDiskChange).on('ready', onDiskChange);
  watcher.on('change', (path) => onNotice(relative(root, path).split(sep).join('/')));
  context.onDispose(() => {
    timers.forEach(clearTimeout);
    return watcher.close();
  });
}
