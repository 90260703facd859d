import { isPlainObject } from '../entities/description';
import { SECRET_MASK } from '../entities/entity';
import { spellingsOf } from '../secrets/spellings';
import { maskNamedSecrets } from './named-secrets';
import { kindOfFile, looksLikeKey, secrecyOf } from './secret-names';

/** A shorter value is masked only beside its name: everywhere, it would shred the text. */
const SHORTEST = 4;

/** Secrets that their shape gives away. The first group, if any, stays. */
const SHAPES = [
  /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)/g,
  /\b((?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}[\d=_-]|[\w.~+/=-]{20})[\w.~+/=-]{8,}/g,
  /()(?<![\w-])(?:(?:sk|xox[abpr]|glpat)-|(?:wb|hf|gh[pousr]|github_pat|sk_live)_|AKIA|AIza|eyJ)[\w.-]{16,}/g,
  // 32 bytes in base64: the keys of WireGuard and of ESPHome's API.
  /()(?<![\w+/])[A-Za-z\d+/]{43}=/g,
  /(WiFi\.begin\([^,\n]{1,100},\s?")[^"\n]+/g,
  // ESPHome's log asks the terminal to conceal what is secret.
  // oxlint-disable-next-line no-control-regex
  /((?:\x1b|\\033)\[[58]m)(?:(?!\x1b|\\033).)+/g,
];
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(.*?)(?=-----END|$)/gs;

/** Finds any of many values in one pass, however many there are. */
function valueMask(secrets: Iterable<string>): (text: string) => string {
  const values = new Set<string>();
  const lengthsByStart = new Map<string, Set<number>>();
  for (const spelling of [...new Set(secrets)].flatMap(spellingsOf)) {
    if (spelling.length < SHORTEST || spelling.includes(SECRET_MASK)) continue;
    const start = spelling.slice(0, SHORTEST);
    values.add(spelling);
    lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(spelling.length));
  }
  return (text) => {
    if (values.size === 0) return text;
    let result = '';
    let done = 0;
    for (let at = 0; at <= text.length - SHORTEST; at++) {
      for (const length of lengthsByStart.get(text.slice(at, at + SHORTEST)) ?? []) {
        if (at + length <= done || !values.has(text.slice(at, at + length))) continue;
        // Two secrets that overlap become one mask.
        if (at >= done) result += text.slice(done, at) + SECRET_MASK;
        done = Math.min(at + length, text.length);
      }
    }
    return result + text.slice(done);
  };
}

/** A plain word that was found beside a name such as `password` may be prose, so it is not hunted elsewhere. */
const isDistinctive = (value: string) => value.length >= 12 || (value.length >= 6 && /[^A-Za-z ]/.test(value));

/** The values that a text itself names as secrets. */
export const secretsNamedIn = (text: string, file?: string) =>
  maskNamedSecrets(text, kindOfFile(file)).found.filter(isDistinctive);

/** Takes secrets out of text and data: those that it is told of, and those that a name or a shape gives away. */
export class Redactor {
  private readonly maskKnown: (text: string) => string;

  constructor(known: Iterable<string> = []) {
    this.maskKnown = valueMask(known);
  }

  /** Every line stays on its line, so that an edit of the result can be carried over to the original. */
  text(original: string, file?: string): string {
    const keyless = original.replace(
      PRIVATE_KEY,
      (_, begin: string, body: string) => begin + body.replace(/\S[^\r\n]*/g, SECRET_MASK),
    );
    // Names first: a known secret such as "password" would take away the name that another is found by.
    const { text, found } = maskNamedSecrets(keyless, kindOfFile(file));
    const masked = valueMask(found.filter(isDistinctive))(this.maskKnown(text));
    return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${SECRET_MASK}`), masked);
  }

  /** As one line of JSON. Each string is searched as the text that it is, before quoting hides its lines. */
  json(value: unknown): string {
    return JSON.stringify(this.data(value) ?? null);
  }

  data(value: unknown, name = ''): unknown {
    if (value == null || value === '' || typeof value === 'boolean') return value;
    const secrecy = secrecyOf(name);
    if (secrecy === 'secret' || (secrecy && typeof value === 'string' && looksLikeKey(value))) return SECRET_MASK;
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((entry) => this.data(entry));
    if (!isPlainObject(value)) return value;
    // A pair such as {key: "wifi_password", value: "…"} names its secret in a field.
    const label = [value.key, value.name, value.topic].find((each) => typeof each === 'string') ?? '';
    const nameOf = (key: string) => (key === 'value' || key === 'payload' ? String(label).split('/').at(-1) : key);
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, this.data(entry, nameOf(key))]));
  }
}

export const redactor = new Redactor();
