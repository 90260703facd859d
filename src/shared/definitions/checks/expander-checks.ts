import type { Design } from '../design';
import { surroundingsOf } from '../esphome/surroundings';
import { expanderFault, expanderOptions, expanderUses } from '../expanders';
import { nameOf } from '../part';
import { expanderOf } from '../wires';
import { bestPin, canEdit, rewired } from '../wiring';
import { pinName } from '../chips';
import type { Problem } from './problem';

export function checkExpanders(design: Design): Problem[] {
  return expanderUses(design).flatMap(({ part, param, pin, expander }): Problem | [] => {
    const id = expanderOf(pin)?.[1] ?? '';
    if (!expander && (part.origin || design.yaml.includes(id) || surroundingsOf(design).isPartlyUnseen)) return [];
    const message = expander
      ? expanderFault(design, part, param, expander, pin)
      : `It is wired to the expander ${id}, which is not there.`;
    if (!message) return [];
    const index = design.parts.indexOf(part);
    const free = expanderOptions(design, part, param).find(({ fault }) => !fault);
    const wire = free?.pin ?? bestPin(design, part, param)?.gpio;
    const label = `Move to ${free ? `P${free.pin.number} of ${nameOf(free.expander)}` : pinName(design.chip, wire as number)}`;
    const mend =
      wire !== undefined && canEdit(design, part, param)
        ? { label, apply: () => rewired(design, index, param, wire) }
        : undefined;
    return { rule: 'expander-pin', severity: part.origin ? 'warning' : 'error', message, part: index, param, mend };
  });
}
