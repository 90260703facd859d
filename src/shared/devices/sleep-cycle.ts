import type { Subsystem } from '../definitions/subsystem';

/** How long a device stays awake and asleep: as it last reported, else as its definition says. Nothing if it stays awake. */
export function sleepCycleOf(
  subsystems: Subsystem[],
  reportedAt: (endpoint: string) => string | undefined,
): { runSeconds: number; sleepSeconds: number } | undefined {
  const part = subsystems.find(({ type }) => type === 'deep_sleep');
  if (!part) return undefined;
  const secondsOf = (name: string) => {
    const monitor = part.monitors.find((each) => each.name === name);
    const action = part.actions.find((each) => each.name === name);
    return Number((monitor && reportedAt(monitor.endpoint)) ?? action?.payload.value);
  };
  const sleepSeconds = secondsOf('sleep_duration');
  if (sleepSeconds === 0) return undefined;
  // An imported definition may have no such controls.
  return { runSeconds: secondsOf('run_duration') || 0, sleepSeconds: sleepSeconds || 0 };
}
