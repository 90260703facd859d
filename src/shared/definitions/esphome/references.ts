import { componentOf } from '../catalogue';
import type { Design } from '../design';
import type { Part } from '../part';
import { classOf, isA } from './facts';
import { surroundingsOf } from './surroundings';

/** The parts that a part's settings name, or that ESPHome would find for it: its bus, its hub, its output. */
export function partsUsedBy(design: Design, part: Part): Part[] {
  const component = componentOf(part);
  if (!component.esphome) return [];
  const isOfClass = (other: Part, wanted?: string) => {
    const facts = componentOf(other).esphome;
    return facts && isA(classOf(facts.field, other.params), wanted);
  };
  const used = component.found.flatMap(({ field, value }) => {
    if (field.kind !== 'ref') return [];
    if (value !== undefined) return surroundingsOf(design).ids.find(({ id }) => id === value)?.part ?? [];
    const isFound = field.generated && field.key !== component.bus?.key;
    return (isFound && design.parts.find((other) => isOfClass(other, field.class))) || [];
  });
  return [...new Set(used)].filter((other) => other !== part);
}
