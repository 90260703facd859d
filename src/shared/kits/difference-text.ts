import { dump } from 'js-yaml';
import { redactor } from '../secrets/redactor';
import { SECRET_MASK } from '../entities/entity';
import { secrecyOf } from '../secrets/secret-names';
import { isPlainObject } from '../values';
import { labelsOfKind, type Difference, type Side } from './kit';
import { differences } from './differences';

const UNFOLDED_LINES = 12;
const CONTEXT_LINES = 2;

/** One side of a difference, for reading. */
export function valueText(value: unknown, path: string[], { reveal = false } = {}): string {
  if (value === undefined) return '(none)';
  if (!reveal && path.some((key) => secrecyOf(key) === 'secret')) return SECRET_MASK;
  const shown = reveal ? value : redactor.data(value, path.at(-1));
  return (typeof shown === 'string' ? shown : dump(shown, { lineWidth: -1 }).trimEnd()) || '(empty)';
}

/** `relay › pin` */
function placeText(path: string[]): string {
  const isPart = path[1] === 'components' && path.length > 2;
  return (isPart ? path.slice(2).filter((key, at) => at !== 1 || key !== 'params') : path).join(' › ');
}

export const differenceTitle = ({ kind, record, path }: Difference) =>
  `${labelsOfKind(kind)[0]} ${record}${path.length > 0 ? `: ${placeText(path)}` : ''}`;

/** Of two records, only the fields that differ. */
function linesOf({ here, kit, path }: Difference, side: Side, reveal: boolean): string[] {
  const text = (value: unknown, at: string[]) => valueText(value, at, { reveal }).split('\n');
  if (!isPlainObject(here) || !isPlainObject(kit)) return text({ here, kit }[side], path);
  return differences(here, kit, path).flatMap((inner) => {
    const [name, lines] = [placeText(inner.path), text(inner[side], inner.path)];
    return lines.length === 1 ? `${name}: ${lines[0]}` : [`${name}:`, ...lines.map((line) => `  ${line}`)];
  });
}

/** One column of a difference. In a long text, what both sides share is folded away. */
export function columnOf(difference: Difference, side: Side, reveal = false): { text: string; differs: boolean }[] {
  const others = new Set(linesOf(difference, side === 'here' ? 'kit' : 'here', reveal));
  const lines = linesOf(difference, side, reveal).map((text) => ({ text, differs: !others.has(text) }));
  if (lines.length <= UNFOLDED_LINES || !lines.some(({ differs }) => differs)) return lines;
  const isShown = (at: number) =>
    lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(({ differs }) => differs);
  return lines.flatMap((line, at) =>
    isShown(at) ? line : at === 0 || isShown(at - 1) ? { text: '…', differs: false } : [],
  );
}
