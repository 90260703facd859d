import { watch, type FSWatcher } from 'node:fs';
import { join, posix } from 'node:path';

/** An editor's save and a `git pull` are each several events. */
const SETTLE_MS = 100;
/** A share tells of no change, and nor does a folder that comes back. */
const POLL_MS = 3000;

/** Says when to look at a folder again. */
export class FolderWatch {
  private watchers: FSWatcher[] = [];
  private settling?: NodeJS.Timeout;
  private readonly polling: NodeJS.Timeout;

  constructor(
    private readonly look: () => void,
    private readonly onEvent: (path: string) => void,
  ) {
    this.polling = setInterval(look, POLL_MS).unref();
  }

  soon(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      this.look();
    }, SETTLE_MS);
  }

  /** Anew each time, since a watcher does not outlive its folder's being replaced. */
  follow(root: string, directories: string[]): void {
    const earlier = this.watchers;
    this.watchers = directories.flatMap((directory) => {
      try {
        const watcher = watch(join(root, directory), { persistent: false }, (_kind, name) => {
          this.onEvent(posix.join(directory, name ?? ''));
          this.soon();
        });
        return watcher.on('error', () => watcher.close());
      } catch {
        // It is not there, or the system has no watchers left. The poll covers both.
        return [];
      }
    });
    for (const watcher of earlier) watcher.close();
  }

  stop(): void {
    clearInterval(this.polling);
    clearTimeout(this.settling);
    this.follow('', []);
  }
}
