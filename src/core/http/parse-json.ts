import { badRequest, messageOf } from '@shared/api/errors';
import { isNestedPast, JsonScanner } from '@shared/text/json-text';
import { limits } from '@shared/api/limits';
import { pacer } from '../pacer';

export const tooDeep = () => badRequest(`JSON may be nested at most ${limits.jsonDepth} levels deep`);

function refusePrototypeKeys(value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  if (Object.hasOwn(value, '__proto__')) throw badRequest('"__proto__" cannot be used as a key. Choose another name.');
  for (const child of Array.isArray(value) ? value : Object.values(value)) refusePrototypeKeys(child);
}

/** Parses untrusted JSON within the nesting limit, of which `levels` are left. */
export function parseJson(text: string, what: string, levels: number = limits.jsonDepth): unknown {
  if (isNestedPast(levels, text)) throw tooDeep();
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw badRequest(`${what} is not valid JSON: ${messageOf(error)}`);
  }
  refusePrototypeKeys(value);
  return value;
}

export interface LongJsonOptions {
  /** About how many characters are parsed in one go. */
  pieceLength?: number;
  /** Changes the text of each piece before it is parsed. */
  prepare?(json: string): string;
  /** Hears the length of each long list that is in no other as it grows, and may throw to refuse it. */
  onOuterList?(length: number): void;
}

/** The same for text of any length. A long list or object is parsed some members at a time, between other work. */
export function parseLongJson(text: string, what: string, options: LongJsonOptions = {}): Promise<unknown> {
  const { pieceLength = 64 * 1024, prepare = (json) => json, onOuterList } = options;
  const pause = pacer();
  const invalid = (why: string) => badRequest(`${what} is not valid JSON: ${why}`);

  /** Reads on to the next separator at the scanner's own level, or to the end. */
  async function endOfMember(json: string, scanner: JsonScanner, levels: number, separator?: string): Promise<number> {
    while (
      scanner.next(Math.min(json.length, scanner.at + pieceLength), separator) === 'end' &&
      scanner.at < json.length
    ) {
      if (scanner.deepest > levels) throw tooDeep();
      await pause();
    }
    return Math.min(scanner.at, json.length);
  }

  async function parse(padded: string, levels: number, isInList: boolean): Promise<unknown> {
    const json = padded.length > pieceLength ? padded.trim() : padded;
    const [opening = '', closing] = json[0] === '[' ? '[]' : json[0] === '{' ? '{}' : '';
    if (json.length <= pieceLength || !closing) return parseJson(prepare(json), what, levels);
    if (levels === 0) throw tooDeep();

    const inner = json.slice(1, -1);
    const [list, object]: [unknown[], Record<string, unknown>] = [[], {}];
    const add = (members: unknown) => {
      if (opening === '{') return void Object.assign(object, members);
      for (const member of members as unknown[]) list.push(member);
      if (!isInList) onOuterList?.(list.length);
    };
    async function addLongMember(member: string): Promise<void> {
      if (opening === '[') return add([await parse(member, levels - 1, true)]);
      const colon = await endOfMember(member, new JsonScanner(member), levels - 1, ':');
      const [key] = Object.keys(parseJson(`{${member.slice(0, colon)}:0}`, what) as object);
      add({ [key!]: await parse(member.slice(colon + 1), levels - 1, isInList) });
    }

    const scanner = new JsonScanner(inner);
    for (let start = 0; start <= inner.length; await pause()) {
      // Members up to the length of a piece, or else a single one that is longer.
      let end = -1;
      const limit = Math.min(inner.length, start + pieceLength);
      while (scanner.next(limit) === 'separator') end = scanner.at++;
      const isLong = end < 0;
      if (isLong) end = await endOfMember(inner, scanner, levels - 1);
      if (scanner.deepest >= levels) throw tooDeep();
      const members = inner.slice(start, end);
      if (members.trim() === '') {
        if (members.length < inner.length) throw invalid('a comma has no value beside it');
      } else if (isLong) await addLongMember(members);
      else add(parseJson(prepare(opening + members + closing), what, levels));
      if (isLong) scanner.at = end + 1;
      start = end + 1;
    }
    if (!json.endsWith(closing)) throw invalid(`a ${closing} is missing`);
    return opening === '[' ? list : object;
  }

  return parse(text, limits.jsonDepth, false);
}
