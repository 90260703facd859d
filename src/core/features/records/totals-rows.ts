import { parseNumber, type DecimalMark } from '@shared/text/number-text';
import { pacedMap, pacer } from '../../pacer';
import type { Line } from './csv-lines';

const LABEL =
  /^((grand |sub-? ?|sous-)?tota(ls?|le|al|ux|les)|sums?|(zwischen|gesamt)?summe|gesamt(ergebnis)?|ergebnis|somme|suma|som|soma|razem|итого|合計|合计)( g[eé]n[eé]ral)?\s*(:.*|\(.*\))?$/iu;
const FORMULA = /^=\p{L}+\(/u;

export interface Totals {
  certain: Set<Line>;
  /** The last row, if it is labelled as a total but adds up to something else. */
  doubtful?: Line;
}

function numberIn(cell = '', mark: DecimalMark = '.'): number | undefined {
  try {
    return /^[^\p{L}]*\d(e[+-]?\d+)?[^\p{L}]*$/iu.test(cell) ? parseNumber(cell, mark) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Finds the rows that only add up those above them, from the top or from the last such row. One holds a label such as
 * "Total" and no other text. The last row may do without the label, if the records above it have text.
 */
export async function findTotals(lines: Line[], mark?: DecimalMark): Promise<Totals> {
  const totals: Totals = { certain: new Set() };
  const hasText = ({ cells }: Line) => cells.some((cell) => cell && numberIn(cell, mark) === undefined);
  const pause = pacer();
  const candidates = await pacedMap(lines, (line, at) => {
    const label = line.cells.find((cell) => cell.length < 50 && LABEL.test(cell));
    return at > 0 && (label || at === lines.length - 1) ? [{ line, at, label }] : [];
  });
  // Sums are kept running, so that many subtotals take one pass.
  let [summed, records] = [0, 0];
  const whole: number[] = [];
  let part: number[] = [];
  for (const { line, at, label } of candidates.flat()) {
    await pause();
    const cells = line.cells.map((cell) => (cell === label ? '' : cell));
    const figures = cells.flatMap((cell, column) => (cell && !FORMULA.test(cell) ? [{ cell, column }] : []));
    if (figures.some(({ cell }) => numberIn(cell, mark) === undefined)) continue;
    if (!label && (at < 2 || !lines.slice(Math.max(0, at - 20), at).every(hasText))) continue;
    for (const record of lines.slice(summed, at)) {
      await pause();
      records++;
      for (const [column, cell] of record.cells.entries()) {
        const number = numberIn(cell, mark) ?? 0;
        whole[column] = (whole[column] ?? 0) + number;
        part[column] = (part[column] ?? 0) + number;
      }
    }
    summed = at;
    const addsUp = (sums: number[]) =>
      figures.every(({ cell, column }) => {
        const number = numberIn(cell, mark)!;
        const rounding = 0.501 * 10 ** -(String(number).split('.')[1]?.length ?? 0);
        return Math.abs(number - (sums[column] ?? 0)) <= rounding || (label && number === records);
      });
    if (cells.some(Boolean) && (addsUp(whole) || addsUp(part))) {
      totals.certain.add(line);
      [summed, part] = [at + 1, []];
    } else if (label && at === lines.length - 1) totals.doubtful = line;
  }
  return totals;
}
