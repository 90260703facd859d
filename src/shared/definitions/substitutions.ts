import type { Design } from './design';
import { Places } from './import/places';

/** Their values are Wirebench's. */
const RESERVED = ['config_version', 'wirebench_build'];

export function substitutionsUsedIn(texts: string[]): Set<string> {
  // In braces may stand a whole Jinja expression, so any word there counts.
  const uses = texts.join('\n').match(/\$\w+|\$\{[^}]{0,1000}\}|<%[^%]{0,1000}%>/g) ?? [];
  return new Set(uses.flatMap((use) => use.match(/\w+/g) ?? []));
}

/** The substitutions that a design declares, with their defaults where those are text, and the names that it mentions. */
export function substitutionsIn(design: Pick<Design, 'yaml' | 'files' | 'parts' | 'imported'>) {
  // No device has values of its own for such a file.
  if (design.imported?.keepsIdentity) return { names: new Set<string>(), declared: [] };
  const used = substitutionsUsedIn([
    design.yaml,
    ...Object.values(design.files),
    ...design.parts.map(({ params }) => JSON.stringify(params)),
  ]);
  const declared = Object.entries(new Places(design).substitutions).filter(([name]) => !RESERVED.includes(name));
  const names = new Set([...declared.map(([name]) => name), ...used]);
  return { names, declared };
}
