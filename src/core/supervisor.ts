import { version } from '../../package.json';
import { startCore, type Core, type CoreOptions } from './core';
import { tuneHeap } from './tune-heap';

export interface RunningCore {
  /** Replaced by each restart. */
  readonly core: Core;
  close(): Promise<void>;
}

/** Keeps a core running at one address, and starts it anew when it asks, as it does to restore a backup. */
export async function superviseCore(options: CoreOptions, onRestart?: (core: Core) => void): Promise<RunningCore> {
  tuneHeap();
  let restarting: Promise<void> = Promise.resolve();
  let stopped = false;

  async function reopen() {
    if (stopped) return;
    const http = options.http && {
      ...options.http,
      early: undefined,
      port: Number(new URL(core.url).port || (options.http.https ? 443 : 80)),
    };
    const mqtt = options.mqtt?.port === 0 ? { ...options.mqtt, port: core.services.broker.port } : options.mqtt;
    const again = () => startCore({ ...options, http, mqtt, restart });
    await core.close();
    // A restore that fails before it changes anything is dropped, so the second try opens the data as it was.
    core = await again().catch((err: unknown) => {
      options.log.error({ err }, 'Could not restart');
      return again();
    });
    onRestart?.(core);
  }
  function restart() {
    restarting = restarting.then(reopen).catch((err: unknown) => options.log.fatal({ err }, 'The core has stopped'));
  }

  const logCrash = (err: Error) => options.log.fatal({ err }, 'An error was not caught');

  let core = await startCore({ ...options, restart });
  options.log.info({ version, url: core.url }, 'Started');
  process.on('uncaughtExceptionMonitor', logCrash);
  return {
    get core() {
      return core;
    },
    async close() {
      stopped = true;
      await restarting;
      await core.close();
      process.off('uncaughtExceptionMonitor', logCrash);
      options.log.info('Stopped');
    },
  };
}
