import { idOf } from './part-builder';
import { wantedSettings, type Setting } from './settings';
import type { Subsystem } from './subsystem';

/** With each part's reports due as one device's interval settings say. With no such setting, it is the same list. */
export function withSetIntervals(subsystems: Subsystem[], settings: Setting[] = [], own?: Record<string, number>) {
  const intervals = settings.filter(({ sets }) => sets === 'interval');
  if (intervals.length === 0) return subsystems;
  const wanted = wantedSettings(intervals, own);
  return subsystems.map((subsystem): Subsystem => {
    const id = idOf(subsystem, subsystem.type === 'keep_alive' ? 'timer' : '');
    const setting = intervals.find(({ target }) => target === id);
    if (!setting) return subsystem;
    const monitors = subsystem.monitors.map((monitor) =>
      monitor.intervalSeconds ? { ...monitor, intervalSeconds: wanted[setting.name] } : monitor,
    );
    return { ...subsystem, monitors };
  });
}
