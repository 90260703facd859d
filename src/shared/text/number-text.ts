import { isLongInteger } from './json-text';

export type DecimalMark = '.' | ',';

const tidy = (text: string) =>
  text
    .trim()
    .replace(/^[−–]/, '-')
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '');

const SPELLINGS: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[+-]?\d+)?$/i,
  ',': /^[+-]?(?=,?\d)(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[+-]?\d+)?$/i,
};

function readAs(text: string, mark: DecimalMark): number | undefined {
  if (!SPELLINGS[mark].test(text)) return undefined;
  return Number(mark === '.' ? text.replaceAll(',', '') : text.replaceAll('.', '').replace(',', '.'));
}

/** The decimal mark of a file, if the numbers that can be read only one way all agree. */
export function decimalMarkOf(cells: Iterable<string>): DecimalMark | undefined {
  const marks = new Set<DecimalMark>();
  for (const cell of cells) {
    const [point, comma] = [SPELLINGS['.'].test(tidy(cell)), SPELLINGS[','].test(tidy(cell))];
    if (point !== comma) marks.add(point ? '.' : ',');
  }
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Reads a number as people write it. `mark` settles one that could be read two ways, such as 1,234. */
export function parseNumber(cell: string, mark?: DecimalMark): number {
  const text = tidy(cell);
  const [point, comma] = [readAs(text, '.'), readAs(text, ',')];
  const value = (mark === ',' ? (comma ?? point) : (point ?? comma)) ?? Number.NaN;
  if (!Number.isFinite(value)) throw new Error(`"${cell}" is not a number`);
  if (!mark && point !== undefined && comma !== undefined && point !== comma) {
    throw new Error(`"${cell}" could be ${point} or ${comma}. Choose the decimal mark`);
  }
  const whole = text.split(value === point ? '.' : ',')[0]!.replace(/[.,]|^\+?0*/g, '');
  if (isLongInteger(whole)) throw new Error(tooManyDigits(cell));
  return value;
}

export const tooManyDigits = (text: string) =>
  `"${text}" has more digits than a number can hold. Keep such an id in a text field`;
