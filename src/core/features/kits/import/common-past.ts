import { randomUUID } from 'node:crypto';
import type { Fields } from '@shared/entities/entity';
import { childrenOf, mergeValues, type Clash } from '@shared/records/merge';
import { sameValue } from '@shared/values';

/** One record as each kit that speaks of it had it, by the kit's id. A kit in which it was deleted gives `undefined`. */
export type Versions = Map<string, Fields | undefined>;

const UNSETTLED = 'unsettled-by-crossing-kits:';

export const isUnsettled = (value: unknown) => JSON.stringify(value ?? null).includes(UNSETTLED);

/** Equal to nothing that either side can hold, so that they are asked unless they agree. A part keeps its name. */
function unsettled({ path }: Pick<Clash, 'path'>): unknown {
  const mark = UNSETTLED + randomUUID();
  return path.length === 3 && path[1] === 'components' ? { name: path[2], type: mark } : mark;
}

/** A value before and after one kit. */
type Edit = [from: unknown, to: unknown];

/**
 * The base, unsettled wherever the kit makes an edit that a kit unknown to its maker has made too. If that value is
 * gone here, it was undone, and the values alone would take that for no edit at all.
 */
function doubtRepeats(base: unknown, theirs: unknown, unshared: Edit[], path: string[] = []): unknown {
  const edits = unshared.filter(([from, to]) => !sameValue(from, to));
  if (edits.length === 0 || sameValue(base, theirs)) return base;
  const [before, after] = [childrenOf(base, path), childrenOf(theirs, path)];
  if (!before || !after) return edits.some(([, to]) => sameValue(to, theirs)) ? unsettled({ path }) : base;
  const others = edits.map((edit) => edit.map((side) => childrenOf(side, path)));
  const children = [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const repeats = others.map(([from, to]): Edit => [from?.get(key), to?.get(key)]);
    const value = doubtRepeats(before.get(key), after.get(key), repeats, [...path, key]);
    return value === undefined ? [] : [[key, value] as const];
  });
  return Array.isArray(base) ? children.map(([, value]) => value) : Object.fromEntries(children);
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

  baseOf(versions: Versions, lineage: string[], theirs: Fields | undefined): unknown {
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
        const [left, right] = [reachedFrom(latest.slice(0, at)), pasts.get(id)!];
        let base = mergeOf(new Set([...left].filter((each) => each !== id && right.has(each))));
        base = doubted(doubted(base, merged, right, left), versions.get(id), left, right);
        merged = mergeValues({ base, ours: merged, theirs: versions.get(id) }, unsettled);
      }
      return known.set(key, merged).get(key);
    }
    /** The base for merging `value`, whose side knows the kits `seen`, with a side that knows `others`. */
    function doubted(base: unknown, value: unknown, others: Iterable<string>, seen: Set<string>): unknown {
      if (!base || sameValue(base, value)) return base;
      const editIn = (id: string): Edit => [mergeOf(new Set([...pasts.get(id)!].slice(1))), versions.get(id)];
      return doubtRepeats(base, value, [...others].filter((id) => !seen.has(id)).map(editIn));
    }
    const shared = reachedFrom(lineage);
    return doubted(mergeOf(shared), theirs, versions.keys(), shared);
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
