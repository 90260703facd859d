const ALWAYS =
  /pass(word|wd|phrase|code)|secret|token(?!s)|credential|authorization|(api|access|private|shared|encryption|bind|auth|license|wifi|signing)[_ -]?key/i;
const WORDS = new Set(['pass', 'pw', 'pwd', 'psk', 'cookie']);

/** Every telling name has one of these in it. Most text has none, and need not be looked at closely. */
export const mayNameSecret = (text: string) =>
  /p(ass|w|sk)|secret|token|credential|authorization|cookie|key/i.test(text);

const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);

/** `maybe` is for a name such as `key`, which as often holds a label: its value decides. */
export function secrecyOf(name: string): 'secret' | 'maybe' | undefined {
  if (!mayNameSecret(name)) return undefined;
  if (ALWAYS.test(name)) return 'secret';
  const words = wordsOf(name);
  if (words.some((word) => WORDS.has(word))) return 'secret';
  return words.at(-1) === 'key' && !words.includes('public') ? 'maybe' : undefined;
}

export const looksLikeKey = (value: string) =>
  !/[\s{]/.test(value) && value.length >= (/\d/.test(value) ? 8 : 16) && !/^\d{4}-\d\d-\d\d/.test(value);

export type TextKind = 'text' | 'code' | 'secrets';

export function kindOfFile(path = ''): TextKind {
  if (/(^|\/)(\.?secrets?\.(ya?ml|json|txt)|\.env(\.[^/]*)?)$|\.(env|key)$/i.test(path)) return 'secrets';
  return /\.([cm]?[jt]sx?|c|cpp|h|ino)$/i.test(path) ? 'code' : 'text';
}

/** In ESPHome's YAML a bare `key` is most often the API's, so nothing is risked on it. */
export const isSecretKey = (key: string) => key === 'key' || secrecyOf(key) === 'secret';
