import { z } from 'zod';
import { Assembly } from './assembly';
import { previewIdentity } from './assemble';
import { paramsOf } from './catalogue';
import type { Component, OwnComponent } from './component';
import { CHIP_FAMILIES, chips } from './chips';
import { jsonSchemaOf } from './esphome/json-schema';
import { PartBuilder } from './part-builder';

/** The subsystem that a part named after it has when every pin is wired. */
function subsystemOf(component: OwnComponent) {
  const { type } = component;
  const part = { type, params: Object.fromEntries(Object.keys(component.pins).map((pin, index) => [pin, index])) };
  const params = paramsOf(part, chips.ESP32);
  const builder = new PartBuilder(new Assembly(chips.ESP32, [part], previewIdentity('device'), 'device'), part, params);
  component.build(builder, params);
  return builder.subsystem;
}

/** A component as plain data. `depth` is how many levels of groups inside its parameters are spelt out. */
export function describeComponent(component: Component, depth = 0) {
  const { type, label, category, description, single = false, esphome } = component;
  // ESPHome itself says what one of its parts reads and does.
  const { actions = [], monitors = [] } = component.esphome ? {} : subsystemOf(component);
  return {
    id: type,
    type,
    label,
    category,
    description,
    single,
    needs: component.needs ?? esphome?.needs ?? [],
    chips: component.chips ?? [...CHIP_FAMILIES],
    pins: Object.entries(component.pins).map(([name, { label: pinLabel, use, optional = false, bus }]) => ({
      name,
      label: pinLabel,
      use,
      optional,
      bus,
    })),
    params: component.esphome
      ? jsonSchemaOf(component.field, component.esphome.starter, depth)
      : // Every parameter has a default or is a pin, so none is required.
        { ...z.toJSONSchema(component.schema), required: [] },
    actions,
    monitors,
  };
}
