const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A whole number that would come back with other digits if it were held as a number. */
export const isLongInteger = (text: string) => /^-?[1-9]\d{15,}$/.test(text) && String(Number(text)) !== text;

/** Puts quotes around long integers, so that parsing the JSON keeps their digits. */
export function quoteLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${token}"` : token));
}

/** Starts a string that stands for a number as it was spelled. No sender can know it. */
const MARK = `\uf8ff${crypto.getRandomValues(new Uint32Array(2)).join('')}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');

/** Parses valid JSON so that `exactJson` and `exactText` write each number as it was spelled, such as 1.10. */
export function parseSpelled(json: string): unknown {
  const isPlain = (token: string) => token[0] === '"' || String(Number(token)) === token;
  return JSON.parse(
    quoteLongIntegers(json).replace(STRING_OR_NUMBER, (token) => (isPlain(token) ? token : `"${MARK}${token}"`)),
  );
}

export const exactJson = (value: unknown): string => JSON.stringify(value).replace(MARKED, '$1');

/** A spelled number as text, and any other value as it is. */
export const spellingOr = (value: unknown): unknown =>
  typeof value === 'string' && value.startsWith(MARK) ? value.slice(MARK.length) : value;

/** Text without quotes, and any other value as JSON. */
export const exactText = (value: unknown): string =>
  typeof value === 'string' ? (spellingOr(value) as string) : exactJson(value);

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('"\\[]{}', (character) =>
  character.charCodeAt(0),
);

/** Follows the nesting of JSON text without building anything, a stretch at a time. */
export class JsonScanner {
  depth = 0;
  deepest = 0;
  private inString = false;

  constructor(
    private readonly text: string,
    public at = 0,
  ) {}

  /** Reads on to `end`, or stops before a separator at depth 0. */
  next(end: number, stopAt = ','): 'separator' | 'end' {
    const { text } = this;
    const separator = stopAt.charCodeAt(0);
    for (; this.at < end; this.at++) {
      const code = text.charCodeAt(this.at);
      if (this.inString) {
        if (code === BACKSLASH) this.at++;
        else if (code === QUOTE) this.inString = false;
      } else if (code === QUOTE) this.inString = true;
      else if (code === OPEN_LIST || code === OPEN_OBJECT) this.deepest = Math.max(this.deepest, ++this.depth);
      else if (code === CLOSE_LIST || code === CLOSE_OBJECT) this.depth--;
      else if (code === separator && this.depth === 0) return 'separator';
    }
    return 'end';
  }
}

/** `JSON.parse` takes seconds over a few megabytes of brackets, so this is asked first. */
export function isNestedPast(levels: number, json: string): boolean {
  const scanner = new JsonScanner(json);
  while (scanner.at < json.length && scanner.deepest <= levels) {
    if (scanner.next(Math.min(json.length, scanner.at + 4096)) === 'separator') scanner.at++;
  }
  return scanner.deepest > levels;
}
