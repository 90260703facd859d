import { homedir } from 'node:os';
import { isPlainObject } from '@shared/entities/description';
import { SECRET_MASK } from '@shared/entities/entity';
import { hiddenBy } from '@shared/entities/secrets';
import type { Services } from '../../feature';
import { secretMask } from '../esphome';

/** All that lists and the settings screen would mask. */
export function storedSecrets({ store, settings }: Services): string[] {
  return [
    ...[...settings.sections.values()].flatMap((section) => hiddenBy(section.view().values, section.get())),
    ...[...store.collections.values()].flatMap((collection) =>
      collection.all().flatMap((item) => hiddenBy(collection.shape.masked(item), item)),
    ),
  ];
}

/** Secrets that are known by their surroundings: those in an address, after a scheme, or after a telling name. */
const SHAPES = [
  /(?<=:\/\/)[^\s/]{1,500}(?=@)/g,
  /(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g,
  /(?<=(?:password|passphrase|secret|token|psk|key)["']?(?:=|: ?)["']?)[^\s"'&,]+/gi,
];

/** Hand-written YAML is hidden as a whole, but only parts of it are secret. */
const secretsIn = (text: string) => [
  ...(text.includes('\n') ? [] : [text]),
  ...SHAPES.flatMap((shape) => text.match(shape) ?? []),
];

/** A copy of a JSON value in whose texts no secret is left, nor the name of the user's home folder. */
export function scrub(document: unknown, secrets: string[]): unknown {
  const maskKnown = secretMask(secrets.flatMap(secretsIn));
  const home = homedir();
  function clean(value: unknown): unknown {
    if (typeof value === 'string') {
      const masked = SHAPES.reduce((text, shape) => text.replace(shape, SECRET_MASK), maskKnown(value));
      return home.length > 1 ? masked.replaceAll(home, '~') : masked;
    }
    if (Array.isArray(value)) return value.map(clean);
    if (!isPlainObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, clean(entry)]));
  }
  return clean(document);
}
