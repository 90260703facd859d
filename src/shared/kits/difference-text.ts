import { dump } from 'js-yaml';
import { isPlainObject } from '../entities/description';
import { SECRET_MASK } from '../entities/entity';
import { RECORD_LABELS, type Difference } from './kit';

const SECRET_KEY = /password|^secrets$|private_?key/i;
const SECRET_LINE = /^(\s*(?:- )?["']?[\w-]*(?:password|psk|key)["']?\s*:\s*)(?!!secret )\S.*$/gim;

function masked(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(SECRET_LINE, `$1${SECRET_MASK}`);
  if (Array.isArray(value)) return value.map(masked);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, SECRET_KEY.test(key) && inner ? SECRET_MASK : masked(inner)]),
  );
}

/** One side of a difference, for reading. */
export function valueText(value: unknown, path: string[], { reveal = false } = {}): string {
  if (value === undefined) return '(none)';
  if (!reveal && path.some((key) => SECRET_KEY.test(key))) return SECRET_MASK;
  const shown = reveal ? value : masked(value);
  return (typeof shown === 'string' ? shown : dump(shown, { lineWidth: -1 }).trimEnd()) || '(empty)';
}

/** `Definition demo: relay › pin` */
export function differenceTitle({ kind, record, path }: Difference): string {
  const isPart = path[1] === 'components' && path.length > 2;
  const place = isPart ? path.slice(2).filter((key, at) => at !== 1 || key !== 'params') : path;
  return `${RECORD_LABELS[kind][0]} ${record}${place.length > 0 ? `: ${place.join(' › ')}` : ''}`;
}
