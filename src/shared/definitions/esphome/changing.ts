import { componentOf } from '../catalogue';
import type { EsphomeComponent } from '../component';
import type { Design } from '../design';
import type { Params, Part } from '../part';
import { wired } from '../wiring';
import { withPartCompleted } from './completing';
import { groupOf, keyIn } from './field';

/** The parts once one of ESPHome's has these settings. Another variant or another bus takes other pins. */
export function withSettings(design: Design, index: number, params: Params): Part[] {
  const before = design.parts[index]!;
  let part = { ...before, params };
  if (part.origin) return design.parts.with(index, part);
  const [was, now] = [componentOf(before), componentOf(part)] as [EsphomeComponent, EsphomeComponent];
  const group = groupOf(now.esphome.field, params);

  if (was.bus && was.bus.bus !== now.bus?.bus) {
    const ofBus = ['uart', ...Object.keys(was.bus.bus.pins(was.esphome))].filter((key) => !keyIn(group, key));
    part = { ...part, params: Object.fromEntries(Object.entries(params).filter(([key]) => !ofBus.includes(key))) };
  }
  if (group !== groupOf(was.esphome.field, before.params))
    return withPartCompleted({ ...design, parts: design.parts.with(index, part) }, index);
  if (now.bus && !was.bus) {
    const lines = Object.entries(now.bus.bus.pins(now.esphome)).filter(
      ([, { optional, bus }]) => !optional || bus === 'uart',
    );
    part = wired(
      { ...design, parts: design.parts.toSpliced(index, 1) },
      part,
      lines.map(([param]) => param),
    );
  }
  return design.parts.with(index, part);
}
