import { SECRET_MASK } from '../entities/entity';
import { looksLikeKey, mayNameSecret, secrecyOf, type TextKind } from './secret-names';

/** A name, and what stands between it and its value in YAML, JSON, code, a log, a query or a command line. */
const NAMED =
  /(?<![\w-])([\w-]{1,80})(?:(\\*["'])?[ \t]{0,40}(:=|=>|:(?!\/\/|:)|={1,3})[ \t]*|(\()[ \t]*(?=["'`])|( is | ))/g;
const QUOTED = /^(?:\\"(?:\\\\\\"|(?!\\").)*(?:\\"|$)|"(?:\\.|[^"\\])*"?|'(?:''|\\.|[^'\\])*'?|`[^`]*`?)/;
const LITERALS = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g;
/** A flag, or a reference to a secret that is kept elsewhere. */
const HARMLESS = /^(true|false|null|undefined|!secret [\w.-]+|\$\{\w+\}|\*[\w-]+)[ \t]*($|[,;}#"]|\\n)/;
const BLOCK_START = /^([&!][\w!-]+[ \t]*)*([|>][\d+-]*)?[ \t]*(#.*)?$/;
const REFERENCE = /(?<![\w-])([\w-]{1,80}):[ \t]*["']?(?:\$\{?|\*)(\w+)/g;

const LOOK_AHEAD = 200;

interface Value {
  /** From the start of the rest of the line. */
  end: number;
  secret: string;
  masked: string;
}

/** Masks each value whose name says that it is a secret, line for line. `found` has the values. */
export function maskNamedSecrets(text: string, kind: TextKind): { text: string; found: string[] } {
  const found: string[] = [];
  if (kind !== 'secrets' && !mayNameSecret(text)) return { text, found };
  const referred = new Set([...text.matchAll(REFERENCE)].flatMap(([, name, to]) => (secrecyOf(name!) ? to! : [])));
  /** Lines indented further than this belong to a secret. */
  let inside = Infinity;

  function maskWhole(line: string): string {
    const [, lead = '', value = ''] = /^(\s*(?:- )?(?:(?:export )?"?[\w.-]{1,80}"?(?:: |:$|=(?=[^=]))\s*)?)(.*)$/s.exec(
      line,
    )!;
    if (/^[\s[\]{},]*$/.test(value) || HARMLESS.test(value)) return line;
    found.push(unquoted(value.replace(/,$/, '')));
    return lead + SECRET_MASK;
  }

  function maskLine(line: string): string {
    if (line.trim() === '') return line;
    if (kind === 'secrets' || line.search(/\S/) > inside) return maskWhole(line);
    inside = Infinity;
    if (referred.size === 0 && !mayNameSecret(line)) return line;
    let result = '';
    let done = 0;
    const firstQuote = line.indexOf('"');
    const isStatement = kind === 'code' && !/^\s*(\/\/|\/?\*|#)/.test(line) && /[,;{([=]\s*$|[(;]|=\{/.test(line);
    for (const match of line.matchAll(NAMED)) {
      const [whole, name = '', closingQuote, sign, call, space] = match;
      const start = match.index + whole.length;
      if (match.index < done) continue;
      const anchor = line[start] === '&' ? /^&([\w-]+)/.exec(line.slice(start, start + 80))?.[1] : undefined;
      const secrecy = sign && (referred.has(name) || referred.has(anchor ?? '')) ? 'secret' : secrecyOf(name);
      if (!secrecy) continue;
      const rest = line.slice(start);
      const leadsLine = match.index < LOOK_AHEAD && /^[\s"'-]*$/.test(line.slice(0, match.index));
      if (sign && leadsLine && !isStatement && (secrecy === 'secret' || BLOCK_START.test(rest))) {
        inside = line.slice(0, match.index).replace(/["']$/, '').length;
      } else if (sign && kind === 'code' && secrecy === 'secret' && rest === '') inside = line.search(/\S/);
      if (HARMLESS.test(rest) || (BLOCK_START.test(rest.slice(0, LOOK_AHEAD)) && !rest.startsWith('#'))) continue;

      const place = {
        isTight: whole === `${name}=`,
        isJson: !!closingQuote,
        isInString: firstQuote >= 0 && firstQuote < match.index,
      };
      const valueIn = (text: string) => {
        if (space) return line[match.index - 1] === '!' ? undefined : spokenValue(name, space, text);
        const isExpression = call || (isStatement && !(place.isTight && /^\w/.test(text)));
        return quotedValue(text) ?? (isExpression ? expressionValue(text) : bareValue(text, place));
      };
      // Judged by its start alone, or a long line full of such names would be read once for each.
      if (secrecy === 'maybe' && !looksLikeKey(valueIn(rest.slice(0, LOOK_AHEAD))?.secret ?? '')) continue;
      const value = valueIn(rest);
      if (!value) continue;
      found.push(value.secret);
      result += line.slice(done, start) + value.masked;
      done = start + value.end;
    }
    return result + line.slice(done);
  }

  return { text: text.replace(/[^\r\n]+/g, maskLine), found };
}

const unquoted = (value: string) => value.trim().replace(/^\\?["'`]|\\?["'`]$/g, '');

function quotedValue(rest: string): Value | undefined {
  const quoted = QUOTED.exec(rest)?.[0];
  if (!quoted) return undefined;
  const [secret, quote] = [unquoted(quoted), /^\\?./.exec(quoted)![0]];
  return { end: quoted.length, secret, masked: secret === '' ? quoted : quote + SECRET_MASK + quote };
}

function bareValue(rest: string, where: { isTight: boolean; isJson: boolean; isInString: boolean }): Value | undefined {
  if (/^[[{]\s*$/.test(rest)) return undefined;
  const ending = where.isTight ? /[\s&"'`]/ : where.isJson ? /[,}\]]/ : where.isInString ? /\\n|(?<!\\)"[,}\]]/ : /$/;
  const stop = where.isJson && /^[[{]/.test(rest) ? endOfBrackets(rest) : rest.search(ending);
  const end = stop < 0 ? rest.length : stop;
  const secret = unquoted(rest.slice(0, end).replace(/^([&!][\w!-]+ +)+| #.*/g, ''));
  return secret === '' ? undefined : { end, secret, masked: SECRET_MASK };
}

function endOfBrackets(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\])*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++;
    else if ((token === ']' || token === '}') && --depth === 0) return index + 1;
  }
  return -1;
}

/** In code, only the literals of `token: string = process.env.TOKEN ?? 'abc'` can be the secret. */
function expressionValue(rest: string): Value | undefined {
  if (rest.startsWith('{')) return undefined;
  const end = Math.min(rest.length, 2000);
  const masked = rest.slice(0, end).replace(LITERALS, (literal) => quotedValue(literal)!.masked);
  return masked === rest.slice(0, end) ? undefined : { end, secret: '', masked };
}

/** `--password abc`, `#define PASSWORD "abc"` and "the password is abc1", but not "the password is wrong". */
function spokenValue(name: string, space: string, rest: string): Value | undefined {
  const quoted = quotedValue(rest);
  if (quoted) return /pass|^--|^[A-Z_]+$/.test(name) || space !== ' ' ? quoted : undefined;
  const word = /^\S*/.exec(rest)![0];
  const isSecret = name.startsWith('--') ? /^[^-]/.test(word) : word.length >= 6 && /\d/.test(word);
  return isSecret ? { end: word.length, secret: word.replace(/[.,]$/, ''), masked: SECRET_MASK } : undefined;
}
