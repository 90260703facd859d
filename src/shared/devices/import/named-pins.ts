import { componentOf } from '../catalogue';
import { chips, type Chip } from '../chips';
import type { Part } from '../part';
import { importedEntries } from './entries';
import { gpioIn, namingChip, readSource, valueAt } from './source';

/** The first release knew no board's names: it read `D1` as the NodeMCU's, or not at all. These are the pins that it misread. */
export function misreadPins(yaml: string, boardChip: Chip) {
  const source = readSource(yaml);
  const { family, pinNames } = namingChip(source, boardChip);
  if (!pinNames) return [];
  return [...importedEntries(source, boardChip).values()].flatMap(({ part, entry, fields }) =>
    Object.keys(componentOf(part).pins).flatMap((param) => {
      const field = fields.get(param);
      if (!field) return [];
      const [asRead, gpio] = [gpioIn(valueAt(entry, field.path), chips[family]), part.params[param]];
      return asRead === gpio ? [] : { origin: part.origin, param, asRead, gpio };
    }),
  );
}

/** Parts that the first release stored. As they are, they would pass for edits, and rewrite those pins in the file. */
export function withPinsReadAgain(parts: Part[], yaml: string, chip: Chip): Part[] {
  return misreadPins(yaml, chip).reduce(
    (mended, { origin, param, asRead, gpio }) =>
      mended.some((part) => part.origin === origin && part.params[param] === asRead)
        ? mended.map((part) => (part.origin === origin ? { ...part, params: { ...part.params, [param]: gpio } } : part))
        : mended,
    parts,
  );
}
