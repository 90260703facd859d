export type Labels = Record<string, string | undefined>;

export const EXPOSITION_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n' };

/** Half of a surrogate pair would be sent as the replacement character, so two such labels could become the same. */
const quoted = (text: string) =>
  `"${text.replace(/[\\"\n]/g, (found) => ESCAPES[found]!).replace(/\p{Surrogate}|\0/gu, '\uFFFD')}"`;

/** Prometheus' text format. A metric is a counter if its name ends in `_total`, and otherwise a gauge. */
export class Exposition<Name extends string> {
  private readonly series = new Map<Name, Map<string, number>>();

  constructor(private readonly help: Record<Name, string>) {}

  /** What is not known is left out. So is an empty label, which to Prometheus is the same as none. */
  add(name: Name, value: number | boolean | undefined, labels: Labels = {}): void {
    if (value === undefined) return;
    const pairs = Object.entries(labels).flatMap(([label, text]) => (text ? `${label}=${quoted(text)}` : []));
    const known = this.series.get(name) ?? new Map<string, number>();
    this.series.set(name, known.set(pairs.length > 0 ? `{${pairs.join()}}` : '', Number(value)));
  }

  text(): string {
    const lines = [...this.series].flatMap(([name, series]) => [
      `# HELP ${name} ${this.help[name]}`,
      `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}`,
      ...Array.from(series, ([labels, value]) => `${name}${labels} ${String(value).replace(/Infinity$/, 'Inf')}`),
    ]);
    return `${lines.join('\n')}\n`;
  }
}
