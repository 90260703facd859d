import { componentOf } from '../catalogue';
import { chips, type Chip } from '../chips';
import { freeName, nameOf, type Part } from '../part';
import { importedEntries } from './entries';
import { gpioIn, namingChip, readSource, valueAt } from './source';

/** The first release knew no board's names: it read `D1` as the NodeMCU's, or not at all. These are the pins that it misread. */
function misreadPins(yaml: string, boardChip: Chip) {
  const source = readSource(yaml);
  const { family, pinNames } = namingChip(source, boardChip);
  if (!pinNames) return [];
  return [...importedEntries(source, boardChip).values()].flatMap(({ part, entry, fields }) =>
    Object.keys(componentOf(part).pins).flatMap((param) => {
      const field = fields?.get(param);
      if (!field) return [];
      const [asRead, gpio] = [gpioIn(valueAt(entry, field.path), chips[family]), part.params[param]];
      return asRead === gpio ? [] : { origin: part.origin, param, asRead, gpio };
    }),
  );
}

function withPinsReadAgain(parts: Part[], yaml: string, chip: Chip): Part[] {
  return misreadPins(yaml, chip).reduce(
    (mended, { origin, param, asRead, gpio }) =>
      mended.some((part) => part.origin === origin && part.params[param] === asRead)
        ? mended.map((part) => (part.origin === origin ? { ...part, params: { ...part.params, [param]: gpio } } : part))
        : mended,
    parts,
  );
}

/**
 * Parts as the first release stored them: only for the entries that our own components know, and with those pins. As
 * they are they would pass for edits, which would take the other entries out of the file and rewrite the pins.
 */
export function withPartsReadAgain(stored: Part[], yaml: string, chip: Chip): Part[] {
  const parts = [...withPinsReadAgain(stored, yaml, chip)];
  for (const [origin, { part, rule }] of importedEntries(readSource(yaml), chip))
    if (!rule && !stored.some((other) => other.origin === origin))
      parts.push({ ...part, name: freeName(nameOf(part), part.type, parts) });
  return parts;
}
