import type { Secrets } from '../secrets';
import { isRecord } from '../yaml/reading';
import { Tagged } from '../yaml/writing';
import type { Place, Places } from './places';

/** Gives a place's value as ESPHome will read it, with its secrets and substitutions. */
export function placeReader(places: Places, secrets: Secrets) {
  function read(place: Place | undefined): unknown {
    const value = place && places.meaningOf(place);
    if (value instanceof Tagged)
      return value.tag === '!secret' ? secrets[value.text] : value.tag === '!literal' ? value.text : undefined;
    if (Array.isArray(value)) return value.map((inner) => read({ ...place!, value: inner }));
    if (!isRecord(value)) return value ?? undefined;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, read({ ...place!, value: inner })]));
  }
  return read;
}
