import { componentOf, paramsOf } from '../definitions/catalogue';
import { pinUses } from '../definitions/checks/pin-uses';
import type { Problem } from '../definitions/checks/problem';
import { pinName } from '../definitions/chips';
import { gpioOf, pinLabel, type Design } from '../definitions/design';
import { nameOf } from '../definitions/part';
import { SECRET_MASK } from '../entities/entity';
import { isSecretParam } from '../secrets/design-secrets';

/** One line for each part and one for each of its parameters, which makes a readable diff. */
export function describeParts(design: Design): string {
  const lines = design.parts.flatMap((part) => {
    const { pins } = componentOf(part);
    const params = Object.entries(paramsOf(part, design.chip)).flatMap(([param, value]) => {
      if (value === undefined || value === '') return [];
      if (isSecretParam(part, param)) return `  ${param}: ${SECRET_MASK}`;
      if (pins[param] && typeof value === 'number') return `  ${param}: ${pinLabel(design, value)}`;
      return `  ${param}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
    });
    return [`${nameOf(part)} (${part.type})`, ...params];
  });
  return lines.map((line) => `${line}\n`).join('');
}

export function describeFreePins(design: Design): string {
  const { chip, board } = design;
  const taken = new Set(pinUses(design).map(({ gpio }) => gpio));
  const gpios = [...new Set(board.ports.flatMap((port) => gpioOf(port) ?? []))].sort((a, b) => a - b);
  const traits = Object.entries({
    'input only': chip.inputOnly,
    analog: chip.adc1,
    strapping: chip.strapping,
    console: chip.console,
  });
  const free = gpios
    .filter((gpio) => !taken.has(gpio) && !chip.flash.includes(gpio))
    .map((gpio) => {
      const own = traits.flatMap(([trait, pins]) => (pins.includes(gpio) ? trait : []));
      return pinName(chip, gpio) + (own.length > 0 ? ` (${own.join(', ')})` : '');
    });
  return `Free pins: ${free.join(', ') || 'none'}`;
}

export const describeProblem = ({ parts }: Design, { part, message }: Problem) =>
  part === undefined ? message : `${nameOf(parts[part]!)} – ${message}`;

export function describeDesign(design: Design, problems: Problem[]): string {
  const open = problems.filter(({ acknowledged }) => !acknowledged);
  return [
    `The definition "${design.name}" on the board ${design.board.name} (${design.chip.family}${design.chip.wifi ? '' : ', which has no Wi-Fi'}), SDK ${design.sdk}.`,
    open.length > 0 ? 'Failed checks:' : 'All checks pass.',
    ...open.map(
      (problem) =>
        `- ${problem.severity}: ${describeProblem(design, problem)}${problem.mend ? ` Suggested: ${problem.mend.label}.` : ''}`,
    ),
    describeFreePins(design),
    'Parts:',
    describeParts(design),
  ].join('\n');
}
