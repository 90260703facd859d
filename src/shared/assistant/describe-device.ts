import type { ActionControl } from '../devices/subsystem';
import type { DeviceView } from '../fleet/device-state';
import { redactor } from './redact';

const LONGEST_VALUE = 300;

function valuesOf(control: ActionControl): string {
  switch (control.kind) {
    case 'button':
      return 'no value';
    case 'switch':
      return `${control.on}|${control.off}`;
    case 'slider':
      return `${control.min} to ${control.max}`;
    case 'select':
      return control.options.join('|');
    case 'light':
      return `{state ON|OFF, brightness 0 to 255, color {r, g, b}, effect ${['None', ...control.effects].join('|')}}`;
  }
}

export function describeDevice(name: string, definition: string, view: DeviceView): string {
  const { subsystems, values, lastSeen, lastKeepAlive, ...state } = view;
  const age = (time?: number) => time && `${Math.round((Date.now() - time) / 1000)} s ago`;
  const lines = subsystems.flatMap((subsystem) => [
    `Subsystem ${subsystem.name} (${subsystem.type})`,
    ...subsystem.actions.map(
      (action) => `  action ${action.name} (${valuesOf(action.control)}): ${action.description}`,
    ),
    ...subsystem.monitors.map(({ name: monitor, endpoint, reading }) => {
      const latest = values[endpoint];
      if (!latest) return `  monitor ${monitor}: nothing yet`;
      const unit = reading.kind === 'number' && reading.unit ? ` ${reading.unit}` : '';
      const value = redactor.text(latest.text).slice(0, LONGEST_VALUE);
      return `  monitor ${monitor}: ${value}${unit} (${age(latest.at) ?? 'retained'})`;
    }),
  ]);
  return [
    `The device "${name}", with the definition "${definition}".`,
    redactor.json({ ...state, lastSeen: age(lastSeen), lastKeepAlive: age(lastKeepAlive) }),
    ...lines,
  ].join('\n');
}
