import { getOrInsert } from '../../maps';
import { assemblyOf } from '../assemble';
import type { Design } from '../design';
import { entriesIn, gpioIn, isPinKey, readSource } from '../import/source';
import type { Params, Part } from '../part';
import { isRecord } from '../yaml/reading';

/** A generated pin that hand-written YAML replaces, by the id of its entry. */
export interface PinOverride {
  /** Absent for a line of a bus, which moves for every part on it. */
  part?: Part;
  from: number;
  to: number;
  /** The hand-written entry, and the key in it. */
  entry: Params;
  key: string;
}

const known = new WeakMap<Design, PinOverride[]>();

export function pinOverrides(design: Design): PinOverride[] {
  return getOrInsert(known, design, () => findOverrides(design));
}

function findOverrides(design: Design): PinOverride[] {
  const { chip, yaml, imported } = design;
  if (imported || !yaml.trim()) return [];
  const written = Object.entries(readSource(yaml).config).flatMap(([section, value]) =>
    entriesIn(value)
      .filter(isRecord)
      .flatMap((entry) =>
        Object.keys(entry)
          .filter(isPinKey)
          .map((key) => ({ section, entry, key })),
      )
      // An entry that names its platform is a new one, unless it takes a part's id.
      .filter(({ entry }) => !entry.platform || String(entry.id).startsWith('part_')),
  );
  if (written.length === 0) return [];

  const { sections, claims } = assemblyOf(design);
  return written.flatMap(({ section, entry, key }) => {
    const ours = sections[section];
    const generated = Array.isArray(ours) ? ours.find(({ id }) => id !== undefined && id === entry.id) : ours;
    const [from, to] = [gpioIn(generated?.[key], chip), gpioIn(entry[key], chip)];
    if (from === undefined || to === undefined) return [];
    const part = claims.find((claim) => claim.kind === 'entity' && claim.key === generated!.id)?.part;
    return { part, from, to, entry, key };
  });
}

/** The pin that the firmware really uses in place of this one of the part's, if it is another's to say. */
export const overrideOf = (design: Design, part: Part, gpio: unknown) =>
  pinOverrides(design).find((override) => override.from === gpio && (override.part ?? part) === part);
