import { ownComponents } from '../src/shared/definitions/catalogue';
import { CHIP_FAMILIES } from '../src/shared/definitions/chips';
import { CATEGORIES, type Component } from '../src/shared/definitions/component';
import { describeComponent } from '../src/shared/definitions/describe-component';
import type { SubsystemAction } from '../src/shared/definitions/subsystem';
import type { FieldSchema } from '../src/shared/entities/description';

const code = (value: unknown) => `\`${typeof value === 'string' && value ? value : JSON.stringify(value)}\``;

const table = (head: string[], rows: string[][]) =>
  rows.length === 0
    ? []
    : [[head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')];

function valuesOf(field: FieldSchema): string {
  const options = field.enum ?? field.items?.enum;
  if (options) return (field.items ? 'any of ' : '') + options.map(code).join(', ');
  if (field.maximum !== undefined && field.maximum < Number.MAX_SAFE_INTEGER)
    return `${field.minimum} to ${field.maximum}`;
  return String(field.type);
}

function payloadOf({ control, payload }: SubsystemAction): string {
  if (control.kind === 'slider') return `${control.min} to ${control.max} ${control.unit ?? ''}`.trim();
  if (control.kind === 'select') return control.options.map(code).join(', ');
  if (control.kind === 'switch') return `${code(control.on)}, ${code(control.off)}`;
  return control.kind === 'light' ? '`{state, brightness, color: {r, g, b}, effect}`' : code(payload.value);
}

function sectionOf(component: Component): string[] {
  const { type, label, description, chips, single, needs, pins, params, actions, monitors } =
    describeComponent(component);
  const imports = new Set(
    component.imports?.map(({ section, platform }) => code(platform ? `${section}.${platform}` : section)),
  );
  const facts = [
    `Type ${code(type)}. ${description}`,
    chips.length < CHIP_FAMILIES.length && `Only on ${chips.join(', ')}.`,
    single && 'One to a device.',
    needs.length > 0 && `Needs ${needs.map(code).join(', ')}.`,
    imports.size > 0 && `Imported from ${[...imports].join(', ')}.`,
  ];
  const settings = Object.entries(params.properties as Record<string, FieldSchema>).filter(
    ([name]) => !component.pins[name],
  );
  return [
    `### ${label}`,
    facts.filter(Boolean).join(' '),
    ...table(
      ['Parameter', 'Values', 'Default', 'Meaning'],
      [
        ...pins.map((pin) => [
          code(pin.name),
          'GPIO number',
          pin.bus === 'i2c' ? "the chip's usual" : pin.optional ? 'not wired' : 'required',
          `${pin.label} pin`,
        ]),
        ...settings.map(([name, field]) => [
          code(name),
          valuesOf(field),
          field.default === undefined ? 'none' : code(field.default),
          [field.label, field.hint].filter(Boolean).join('. '),
        ]),
      ],
    ),
    ...table(
      ['Action', 'Endpoint', 'Payload', 'Does'],
      actions.map((action) => [code(action.name), code(action.endpoint), payloadOf(action), action.description]),
    ),
    ...table(
      ['Monitor', 'Endpoint', 'Reading', 'Reports'],
      monitors.map(({ name, endpoint, reading, description: meaning }) => [
        code(name),
        code(endpoint),
        (reading.kind === 'number' && reading.unit) || reading.kind,
        meaning,
      ]),
    ),
  ];
}

/** The text of docs/components.md. */
export function componentReference(): string {
  const sections = CATEGORIES.filter((category) => ownComponents.some((each) => each.category === category)).flatMap(
    (category) => [
      `## ${category}`,
      ...ownComponents.filter((component) => component.category === category).flatMap(sectionOf),
    ],
  );
  return `${[
    '# Components',
    "Wirebench's own parts for a [definition](definitions.md), which can also have [any of ESPHome's](parts.md). This page is made by `npm run docs:components`.",
    "A topic is `{device}/{endpoint}`. The endpoints here are those of a part named after its type; a part's own name takes that place.",
    ...sections,
  ].join('\n\n')}\n`;
}
