import type { Node } from 'js-yaml';
import { base64In } from '../definitions/binary-files';
import { findOwnComponent } from '../definitions/catalogue';
import { readSource } from '../definitions/import/source';
import type { Part } from '../definitions/part';
import { textsIn, type Secrets } from '../definitions/secrets';
import { childrenOf, keyText, readYaml } from '../definitions/yaml/reading';
import { SECRET_MASK } from '../entities/entity';
import { getOrInsert } from '../maps';
import { redactor, secretsNamedIn } from './redactor';
import { hiddenBy } from './secret-fields';
import { kindOfFile, looksLikeKey, secrecyOf } from './secret-names';

/** No included file can have this path. */
const MAIN = '/main.yaml';
const VARIABLE = /\$\{?\s*(\w+)/g;
const ONLY_A_VARIABLE = /^\$(\w+|\{.*\})$/;

export const isSecretParam = (part: Part, param: string) =>
  findOwnComponent(part.type)?.settings.shape[param]?.meta()?.secret === true || secrecyOf(param) === 'secret';

export function maskPart(part: Part): Part {
  const params = Object.entries(part.params).map(([name, value]) => [
    name,
    value && isSecretParam(part, name) ? SECRET_MASK : redactor.data(value, name),
  ]);
  return { ...part, params: Object.fromEntries(params) };
}

/** A value of a YAML file, and the key that it stands under. */
interface Entry {
  name: string;
  value: string;
  isSecret: boolean;
}

function isSecretEntry(name: string, value: string, parent = ''): boolean {
  const secrecy = secrecyOf(name);
  return secrecy === 'maybe' ? parent === 'encryption' || value.startsWith('$') || looksLikeKey(value) : !!secrecy;
}

const passwordsInAddress = (value: string) =>
  value.includes('://') && value.includes('@') ? hiddenBy(redactor.text(value), value) : [];

function entriesOf(text: string, path: string): Entry[] {
  const entries: Entry[] = [];
  // The main file has been read already, by whoever asks.
  const file = path === MAIN ? readSource(text).file : readYaml(text, { isFragment: true });
  function visit(written: Node, name: string, parent: string): void {
    const target = file.targets.get(written);
    // What an alias holds is visited where it is written, so only a single value needs its new name.
    const node = target?.kind === 'scalar' ? target : written;
    if (node.kind === 'mapping') node.items.forEach(({ key, value }) => visit(value, keyText(key), name));
    else if (node.kind !== 'scalar') childrenOf(node).forEach((item) => visit(item, name, parent));
    else if (!/^!(secret|include|lambda|remove|extend)$|:(bool|null)$/.test(node.tag)) {
      // A password that starts with "!" and has no quotes is read as a tag, which ESPHome's error then names.
      const value = node.tagged && node.value === '' ? node.tag : node.value;
      entries.push({ name, value, isSecret: kindOfFile(path) === 'secrets' || isSecretEntry(name, value, parent) });
    }
  }
  visit(file.root, '', '');
  return entries;
}

interface Searched {
  entries: Entry[];
  /** What stands beside a telling name anywhere, in a comment or a lambda too. */
  named: string[];
}

/** A fleet asks about the same files for each of its devices. */
const CHARACTERS_KEPT = 3_000_000;
let characters = 0;
const recent = new Map<string, Searched & { path: string }>();

function search([path, text]: [string, string]): Searched {
  const known = recent.get(text);
  if (known?.path === path) return known;
  const searched = { path, entries: [] as Entry[], named: secretsNamedIn(text, path) };
  try {
    if (/\.ya?ml$/i.test(path)) searched.entries = entriesOf(text, path);
  } catch {
    // A file with a mistake in it is searched as text alone.
  }
  if (!known) characters += text.length;
  recent.set(text, searched);
  for (const oldest of recent.keys()) {
    if (characters <= CHARACTERS_KEPT) break;
    recent.delete(oldest);
    characters -= oldest.length;
  }
  return searched;
}

interface Holders {
  parts?: Part[];
  yaml?: string;
  secrets?: Secrets;
  files?: Record<string, string>;
  /** A device's own. */
  substitutions?: Record<string, string>;
}

/**
 * Every secret of a definition, wherever in it that is kept. A substitution or an include's variable is one, whatever
 * its name, if a secret refers to it from any of the files.
 */
export function secretsOfDesign({
  parts = [],
  yaml = '',
  secrets = {},
  files = {},
  substitutions = {},
}: Holders): string[] {
  const searched = [
    search([MAIN, yaml]),
    ...Object.entries(files)
      .filter(([, text]) => base64In(text) === undefined)
      .map(search),
  ];
  const entries = [
    ...searched.flatMap((each) => each.entries),
    ...Object.entries(substitutions).map(([name, value]) => ({ name, value, isSecret: isSecretEntry(name, value) })),
  ];
  const valuesByName = new Map<string, string[]>();
  for (const { name, value } of entries) getOrInsert(valuesByName, name, () => []).push(value);

  const values = new Set([
    ...parts.flatMap((part) => hiddenBy(maskPart(part), part)),
    ...entries.flatMap(({ value, isSecret }) => (isSecret ? value : passwordsInAddress(value))),
  ]);
  // The set grows as it is read, which follows a chain of references to its end.
  for (const value of values) {
    for (const [, name] of value.matchAll(VARIABLE))
      for (const found of valuesByName.get(name!) ?? []) values.add(found);
  }
  const isReference = (value: string) => ONLY_A_VARIABLE.test(value) && valuesByName.has(/\w+/.exec(value)?.[0] ?? '');
  const written = [...values].filter((value) => !isReference(value));
  return [...new Set([...textsIn(secrets), ...written, ...searched.flatMap(({ named }) => named)])].filter(Boolean);
}
