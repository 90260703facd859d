import { z } from 'zod';
import { Assembly } from './assembly';
import { previewIdentity } from './assemble';
import { paramsOf } from './catalogue';
import type { Component } from './component';
import { CHIP_FAMILIES, chips } from './chips';
import { PartBuilder } from './part-builder';

/** A component as plain data, with the subsystem that a part named after it has when every pin is wired. */
export function describeComponent(component: Component) {
  const { type, label, category, description, single = false, needs = [] } = component;
  const part = { type, params: Object.fromEntries(Object.keys(component.pins).map((pin, index) => [pin, index])) };
  const params = paramsOf(part, chips.ESP32);
  const builder = new PartBuilder(new Assembly(chips.ESP32, [part], previewIdentity('device'), 'device'), part, params);
  component.build(builder, params);
  return {
    id: type,
    type,
    label,
    category,
    description,
    single,
    needs,
    chips: component.chips ?? [...CHIP_FAMILIES],
    pins: Object.entries(component.pins).map(([name, { label: pinLabel, use, optional = false, bus }]) => ({
      name,
      label: pinLabel,
      use,
      optional,
      bus,
    })),
    // Every parameter has a default or is a pin, so none is required.
    params: { ...z.toJSONSchema(component.schema), required: [] },
    actions: builder.subsystem.actions,
    monitors: builder.subsystem.monitors,
  };
}
