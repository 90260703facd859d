import { noFileYet } from '../entities/device';
import type { DeviceView } from '../devices/device-state';
import { valuesTakenBy } from '../profile/controls';
import { shownReading } from '../profile/readings';
import { redactor } from '../secrets/redactor';

const LONGEST_VALUE = 300;

export function describeDevice(name: string, definition: string, view: DeviceView): string {
  const { subsystems, values, lastSeen, lastKeepAlive, ...state } = view;
  const age = (time?: number) => time && `${Math.round((Date.now() - time) / 1000)} s ago`;
  const lines = subsystems.flatMap((subsystem) => [
    `Subsystem ${subsystem.name} (${[subsystem.type, subsystem.label, subsystem.category, subsystem.problem].filter(Boolean).join(', ')})`,
    ...subsystem.actions.map(
      (action) => `  action ${action.name} (${valuesTakenBy(action.control)}): ${action.description}`,
    ),
    ...subsystem.monitors.map((monitor) => {
      const latest = values[monitor.endpoint];
      if (!latest) return `  monitor ${monitor.name}: nothing yet`;
      const text = monitor.reading.kind === 'json' ? latest.text : shownReading(monitor, latest.text);
      return `  monitor ${monitor.name}: ${redactor.text(text).slice(0, LONGEST_VALUE)} (${age(latest.at) ?? 'retained'})`;
    }),
  ]);
  return [
    definition ? `The device "${name}", with the definition "${definition}".` : noFileYet(name),
    redactor.json({ ...state, lastSeen: age(lastSeen), lastKeepAlive: age(lastKeepAlive) }),
    ...lines,
  ].join('\n');
}
