import { SECRET_MASK } from '../entities/entity';
import { isPlainObject } from '../values';
import { KnownValues, maskRanges } from './known-values';
import { maskNamedSecrets } from './named-secrets';
import { kindOfFile, looksLikeKey, secrecyOf } from './secret-names';

/** Secrets that their shape gives away. The first group, if any, stays. */
const SHAPES = [
  /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,500}(?=@)/g,
  // A token in place of the user's name.
  /(:\/\/)[^\s:/@]{16,500}(?=@)/g,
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

/** A name, a shape and a private key all need more than a short word or a time of day. */
const SHORT_WORD = /^([\w.-]{0,19}|[\d:]*)$/;

/** A plain word that was found beside a name such as `password` may be prose, so it is not hunted elsewhere. */
const isDistinctive = (value: string) => value.length >= 12 || (value.length >= 6 && /[^A-Za-z ]/.test(value));

/** The values that a text itself names as secrets. */
export const secretsNamedIn = (text: string, file?: string) =>
  maskNamedSecrets(text, kindOfFile(file)).found.filter(isDistinctive);

type Finder = Pick<KnownValues, 'rangesIn'>;

/** Takes secrets out of text and data: those that it knows, and those that a name or a shape gives away. */
export class Redactor {
  constructor(private readonly known: Finder[] = []) {}

  /** One that also knows these, such as the secrets of the configuration that is being built. */
  with(secrets: Iterable<string>): Redactor {
    return new Redactor([...this.known, new KnownValues(secrets)]);
  }

  /** Only what it knows. For our own sentences, in which "password: Required" holds no secret. */
  values(text: string): string {
    if (this.known.length === 0) return text;
    return maskRanges(
      text,
      this.known.flatMap((finder) => finder.rangesIn(text)),
    );
  }

  /** Every line stays on its line, so that an edit of the result can be carried over to the original. */
  text(original: string, file?: string): string {
    const kind = kindOfFile(file);
    if (kind !== 'secrets' && SHORT_WORD.test(original)) return this.values(original);
    const keyless = original.replace(
      PRIVATE_KEY,
      (_, begin: string, body: string) => begin + body.replace(/\S[^\r\n]*/g, SECRET_MASK),
    );
    // Names first: a known secret such as "password" would take away the name that another is found by.
    const { text, found } = maskNamedSecrets(keyless, kind);
    const masked = (found.length > 0 ? this.with(found.filter(isDistinctive)) : this).values(text);
    return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${SECRET_MASK}`), masked);
  }

  /** As one line of JSON. Each string is searched as the text that it is, before quoting hides its lines. */
  json(value: unknown): string {
    return JSON.stringify(this.data(value) ?? null);
  }

  /** A copy of a JSON value, which is kept under `name`. A secret of any type becomes the mask, which is text. */
  data<T>(value: T, name = ''): T {
    return this.copyOf(value, name) as T;
  }

  private copyOf(value: unknown, name: string): unknown {
    if (value == null || value === '' || typeof value === 'boolean') return value;
    const secrecy = secrecyOf(name);
    if (secrecy === 'secret' || (secrecy && typeof value === 'string' && looksLikeKey(value))) return SECRET_MASK;
    if (typeof value === 'string') return this.text(value, name);
    if (Array.isArray(value)) return value.map((entry) => this.data(entry));
    if (!isPlainObject(value)) return value;
    // A pair such as {key: "wifi_password", value: "…"} names its secret in a field.
    const label = [value.key, value.name, value.topic].find((each) => typeof each === 'string') ?? '';
    const nameOf = (key: string) => (key === 'value' || key === 'payload' ? String(label).split('/').at(-1) : key);
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, this.data(entry, nameOf(key))]));
  }
}

/** Knows no secret by its value. In the core, ask `services.redactor`, which knows the stored ones. */
export const redactor = new Redactor();
