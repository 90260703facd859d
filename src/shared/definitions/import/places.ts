import { valueOrProblem } from '../../api/errors';
import { getOrInsert } from '../../maps';
import type { Params } from '../part';
import { parsedOnce } from '../yaml/parsed-once';
import { ListPatch, patchFragment, patchYaml } from '../yaml/patching';
import { expanded, isRecord, plainValue, readYaml, type YamlFile } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import { readSource, substituter } from './source';

/** A main file, and the files that were supplied for it by their paths. */
export interface Files {
  yaml: string;
  files: Record<string, string>;
}

/** Where a value is written: in the main file, whose `path` is empty, or in an included one. */
export interface Place {
  path: string;
  keys: (string | number)[];
  /** As written, without substitutions. */
  value: unknown;
  /** The `vars` of the includes that led here. */
  vars: Params;
  /** How many includes led here. */
  depth: number;
  /** In a mapping that `<<` brings in: the keys of its host, which win. */
  hidden?: string[];
}

/** A new value, or any other patch, for a place. */
export type Edit = [place: Pick<Place, 'path' | 'keys'>, patch: unknown];

const DEEPEST_INCLUDE = 16;

export const folderOf = (path: string) => path.replace(/[^/]*$/, '');

export function normalised(path: string): string {
  const levels: string[] = [];
  for (const level of path.split('/')) {
    if (level === '..' && levels.length > 0 && levels.at(-1) !== '..') levels.pop();
    else if (level !== '.') levels.push(level);
  }
  return levels.join('/');
}

interface Included {
  file: YamlFile;
  value: unknown;
}

const read = new WeakMap<Files['files'], Map<string, Included | undefined>>();

const parseIncluded = parsedOnce((text): Included => {
  const file = readYaml(text, { isFragment: true });
  return { file, value: plainValue(expanded(file, file.fragment ?? file.root)) };
});

/** An included file that is missing or broken gives nothing here; ESPHome says what is wrong with it. */
export function readIncluded(files: Files['files'], path: string): Included | undefined {
  if (!Object.hasOwn(files, path) || !/\.ya?ml$/i.test(path)) return undefined;
  const known = getOrInsert(read, files, () => new Map());
  return getOrInsert(known, path, () => valueOrProblem(() => parseIncluded(files[path]!)).value);
}

export const placeIn = (place: Place, key: string | number): Place => ({
  ...place,
  keys: [...place.keys, key],
  value: (place.value as Params | null)?.[key],
  hidden: undefined,
});

const placesIn = (place: Place): Place[] =>
  Array.isArray(place.value)
    ? place.value.map((_, index) => placeIn(place, index))
    : Object.keys(isRecord(place.value) ? place.value : {}).map((key) => placeIn(place, key));

/** Finds where a setting is written, through packages, `!include` and `<<`. Remote packages are beyond it. */
export class Places {
  /** The mappings of sections. Here and in every answer, the one that wins comes first. */
  private readonly roots: Place[] = [];
  private readonly main: Place;
  readonly substitutions: Params = {};
  /** A package is remote or was not supplied, so it may hold anything. */
  hasUnseenPackage = false;

  constructor(private readonly source: Files) {
    this.main = { path: '', keys: [], value: readSource(source.yaml).raw, vars: {}, depth: 0 };
    this.addRoot(this.main, new Set());
  }

  /** The names of all sections, the main file's first. */
  sections(): string[] {
    return [...new Set(this.roots.flatMap(({ value }) => Object.keys(value as Params)))].filter((key) => key !== '<<');
  }

  /** A file as it is written. */
  fileAt(path: string): YamlFile {
    return (path ? readIncluded(this.source.files, path)! : readSource(this.source.yaml)).file;
  }

  /** Each place of a setting, such as `at('mqtt', 'broker')`. */
  at(...keys: string[]): Place[] {
    return keys.reduce((places, key) => this.under(places, key), this.roots);
  }

  /** The setting's value, with substitutions filled in. */
  valueAt(...keys: string[]): unknown {
    const place = this.at(...keys).find(({ value }) => value != null);
    return place && this.meaningOf(place);
  }

  meaningOf({ value, vars }: Pick<Place, 'value' | 'vars'>): unknown {
    return typeof value === 'string' && value.includes('$')
      ? substituter({ ...this.substitutions, ...vars })(value)
      : value;
  }

  /** The entries of a section that is a list, wherever each is written. */
  entriesOf(section: string): Place[] {
    return this.at(section).flatMap((place) =>
      Array.isArray(place.value) ? placesIn(place).flatMap((entry) => this.followed(entry).slice(0, 1)) : place,
    );
  }

  /** Every text in every file that is reached. */
  texts(): (Place & { value: string })[] {
    const seen = new Set<string>();
    const visit = (place: Place): Place[] => {
      if (typeof place.value === 'string') return [place];
      const included = this.included(place, seen);
      return (included ? [included] : placesIn(place)).flatMap(visit);
    };
    return visit(this.main) as (Place & { value: string })[];
  }

  edited(edits: Edit[]): Files {
    const { yaml, files } = this.source;
    const result = { yaml, files: edits.some(([{ path }]) => path) ? { ...files } : files };
    for (const path of new Set(edits.map(([place]) => place.path))) {
      const patch = patchOf(edits.filter(([place]) => place.path === path));
      const file = this.fileAt(path);
      const text = file.fragment ? patchFragment(file, patch) : patchYaml(file, patch as Params);
      if (path) result.files[path] = text;
      else result.yaml = text;
    }
    return result;
  }

  private addRoot(place: Place, seen: Set<string>): void {
    const isRemote = typeof place.value === 'string' || (isRecord(place.value) && 'url' in place.value);
    const roots = isRemote ? [] : this.followed(place, seen).filter(({ value }) => isRecord(value));
    this.hasUnseenPackage ||= roots.length === 0;
    this.roots.push(...roots);
    for (const { value } of this.under(roots, 'substitutions'))
      if (isRecord(value)) Object.assign(this.substitutions, { ...value, ...this.substitutions });
    for (const each of this.under(roots, 'packages').flatMap(placesIn).toReversed())
      if (each.keys.at(-1) !== '<<') this.addRoot(each, seen);
  }

  private under(places: Place[], key: string): Place[] {
    return places
      .filter(({ value, hidden }) => isRecord(value) && Object.hasOwn(value, key) && !hidden?.includes(key))
      .flatMap((place) => this.followed(placeIn(place, key)));
  }

  /** The place, or the file that it includes, and after it whatever `<<` brings in. */
  private followed(start: Place, seen = new Set<string>()): Place[] {
    const included = this.included(start, seen);
    if (included) return this.followed(included, seen);
    if (!isRecord(start.value) || !('<<' in start.value)) return [start];
    const hidden = [...(start.hidden ?? []), ...Object.keys(start.value)];
    const merged = placeIn(start, '<<');
    const sources = Array.isArray(merged.value) ? placesIn(merged) : [merged];
    return [start, ...sources.flatMap((source) => this.followed({ ...source, hidden }, seen))];
  }

  /** Each file is entered once, which also ends a cycle. */
  private included(place: Place, seen: Set<string>): Place | undefined {
    const { value, hidden, depth } = place;
    if (!(value instanceof Tagged) || value.tag !== '!include' || depth === DEEPEST_INCLUDE) return undefined;
    const vars = { ...place.vars, ...value.vars };
    const path = normalised(folderOf(place.path) + String(this.meaningOf({ ...place, value: value.text })));
    const included = seen.has(path) ? undefined : readIncluded(this.source.files, path);
    seen.add(path);
    return included && { path, keys: [], value: included.value, vars, hidden, depth: depth + 1 };
  }
}

function patchOf(edits: Edit[], depth = 0): unknown {
  const byKey = new Map<string | number, Edit[]>();
  for (const edit of edits) {
    const key = edit[0].keys[depth];
    if (key === undefined) return edit[1];
    getOrInsert(byKey, key, () => []).push(edit);
  }
  const patches = [...byKey].map(([key, inner]) => [key, patchOf(inner, depth + 1)] as const);
  return typeof patches[0]?.[0] === 'number'
    ? new ListPatch(new Map(patches as [number, unknown][]))
    : Object.fromEntries(patches);
}
