import { randomUUID } from 'node:crypto';
import { sameValue } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { mergeValues, type Clash } from '@shared/kits/merge';

/** One record as each kit that speaks of it had it, by the kit's id. A kit in which it was deleted gives `undefined`. */
export type Versions = Map<string, Fields | undefined>;

const UNSETTLED = 'unsettled-by-crossing-kits:';

export const isUnsettled = (value: unknown) => JSON.stringify(value ?? null).includes(UNSETTLED);

/** Equal to nothing that either side can hold, so that they are asked unless they agree. A part keeps its name. */
function unsettled({ path }: Clash): unknown {
  const mark = UNSETTLED + randomUUID();
  return path.length === 3 && path[1] === 'components' ? { name: path[2], type: mark } : mark;
}

/**
 * Finds a record as both sides last had it. That is the latest kit that both hold, but two kits that crossed are both
 * the latest. Each side has merged the other's, so what they share is the merge of the two, over their own common past.
 */
export class CommonPast {
  /** Records that travelled in the same kits share the answer. */
  private readonly pasts = new Map<string, Map<string, Set<string>>>();

  /** `lineages` gives the kits that the maker of each had made or imported. */
  constructor(private readonly lineages: Map<string, string[]>) {}

  baseOf(versions: Versions, lineage: string[]): unknown {
    const pasts = this.pastsAmong([...versions.keys()]);
    const reachedFrom = (ids: string[]) => {
      const reached = new Set<string>();
      for (const id of ids) if (!reached.has(id)) for (const earlier of pasts.get(id) ?? []) reached.add(earlier);
      return reached;
    };
    const known = new Map<string, unknown>();

    function mergeOf(kits: Set<string>): unknown {
      let latest: string[] = [];
      for (const id of kits) {
        if (!latest.some((other) => pasts.get(other)!.has(id)))
          latest = [...latest.filter((other) => !pasts.get(id)!.has(other)), id].sort();
      }
      const key = latest.join();
      if (known.has(key)) return known.get(key);
      let merged: unknown = versions.get(latest[0] ?? '');
      for (const [at, id] of latest.entries()) {
        if (at === 0 || sameValue(merged, versions.get(id))) continue;
        const shared = [...reachedFrom(latest.slice(0, at))].filter((each) => each !== id && pasts.get(id)!.has(each));
        merged = mergeValues({ base: mergeOf(new Set(shared)), here: merged, kit: versions.get(id) }, unsettled);
      }
      return known.set(key, merged).get(key);
    }
    return mergeOf(reachedFrom(lineage));
  }

  /** Each of these kits with itself and all that led to it. A kit without the record passed nothing of it on. */
  private pastsAmong(kits: string[]): Map<string, Set<string>> {
    let pasts = this.pasts.get(kits.join());
    if (pasts) return pasts;
    this.pasts.set(kits.join(), (pasts = new Map()));
    for (const kit of kits) {
      const past = new Set([kit]);
      for (const id of past)
        for (const earlier of this.lineages.get(id)!) if (kits.includes(earlier)) past.add(earlier);
      pasts.set(kit, past);
    }
    return pasts;
  }
}
