/** SIGHUP is also a closed console window on Windows, and SIGBREAK its Ctrl+Break. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];
/** Under npm one Ctrl+C arrives twice: from the terminal, and passed on. */
const ECHO_MS = 1000;

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** Aborts when the command is told to stop, so that it can end cleanly. Told again, the process ends at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = Infinity;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (Date.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
      firstAt = Math.min(firstAt, Date.now());
      controller.abort();
    });
  }
  return controller.signal;
}

export const untilAborted = (signal: AbortSignal) =>
  new Promise<void>((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
