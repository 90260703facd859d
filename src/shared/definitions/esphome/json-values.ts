import { expanded, plainValue, readYaml } from '../yaml/reading';
import { Tagged, writeToShow } from '../yaml/writing';
import { isMapping, isTagged, type Path } from './field';

function mapped(value: unknown, convert: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapped(item, convert));
  if (!isMapping(value)) return convert(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapped(inner, convert)]));
}

/** What was read from YAML, as a part's parameters hold it: a tagged value is `{tag, text}`. */
export const asJson = (value: unknown) =>
  mapped(value, (leaf) => {
    if (isTagged(leaf)) return { tag: leaf.tag, text: leaf.text };
    return typeof leaf === 'number' && !Number.isFinite(leaf) ? String(leaf).toLowerCase() : leaf;
  });

/** The other way, for `toNode`. */
export const asYaml = (value: unknown) =>
  mapped(value, (leaf) => (isTagged(leaf) ? new Tagged(leaf.tag, String(leaf.text)) : leaf));

export function tagsIn(value: unknown, path: Path = []): { tag: string; path: Path }[] {
  if (isTagged(value)) return [{ tag: value.tag, path }];
  if (Array.isArray(value)) return value.flatMap((item, at) => tagsIn(item, [...path, at]));
  return isMapping(value) ? Object.entries(value).flatMap(([key, inner]) => tagsIn(inner, [...path, key])) : [];
}

export const toYamlText = (value: unknown) =>
  value == null
    ? ''
    : writeToShow(
        asYaml(value),
        tagsIn(value).map(({ tag }) => tag),
      ).trimEnd();

export function fromYamlText(text: string): unknown {
  if (text.trim() === '') return undefined;
  const file = readYaml(text, { isFragment: true });
  return asJson(plainValue(expanded(file, file.fragment ?? file.root)));
}
