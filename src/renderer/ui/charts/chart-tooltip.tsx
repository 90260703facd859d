import type { Mark } from '@shared/telemetry/telemetry';
import { colourOfLine, valueText, type ChartBand, type ChartLine, type ChartPoint } from './chart-lines';
import { formatDate } from '../format';
import classes from './time-chart.module.css';

interface Props {
  at: number;
  /** How far from that time a reading or a mark is still told. */
  reachMs: number;
  lines: ChartLine[];
  marks: Mark[];
  bands: ChartBand[];
}

const MOST_NOTES = 4;

function pointAt({ points, binary, stepped }: ChartLine, at: number, reachMs: number): ChartPoint | undefined {
  if (binary || stepped) return points.findLast((point) => point.at <= at);
  const distance = (point: ChartPoint) => Math.abs(point.at - at);
  return points.filter((point) => distance(point) <= reachMs).sort((a, b) => distance(a) - distance(b))[0];
}

function readingText(line: ChartLine, { mean, min = mean, max = mean }: ChartPoint): string {
  const withUnit = (value: number) => `${valueText(line, value)} ${line.unit ?? ''}`.trim();
  if (min === max) return withUnit(mean);
  return `${withUnit(Number(mean.toPrecision(7)))} (${valueText(line, min)} to ${valueText(line, max)})`;
}

export function ChartTooltip({ at, reachMs, lines, marks, bands }: Props) {
  const notes = [
    ...bands.filter(({ since, until = Infinity }) => since - reachMs <= at && at <= until + reachMs),
    ...marks.filter((mark) => Math.abs(mark.at - at) <= reachMs),
  ].flatMap(({ text }) => text ?? []);
  return (
    <div className={classes.tooltip} role="status">
      <div>{formatDate(at)}</div>
      {lines.map((line, index) => {
        const point = pointAt(line, at, reachMs);
        return (
          point && (
            <div key={index}>
              <span className={classes.key} style={{ background: colourOfLine(index) }} />
              {line.name && `${line.name}: `}
              <b>{readingText(line, point)}</b>
            </div>
          )
        );
      })}
      {[...new Set(notes)].slice(0, MOST_NOTES).map((text) => (
        <div key={text}>{text}</div>
      ))}
    </div>
  );
}
