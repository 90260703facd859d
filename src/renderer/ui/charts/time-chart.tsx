import { Group, Stack, Text } from '@mantine/core';
import dayjs from 'dayjs';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import type { Mark } from '@shared/telemetry/telemetry';
import { colourOfLine, MARK_LOOKS, valueText, type ChartBand, type ChartLine, type ChartPoint } from './chart-lines';
import { ChartTooltip } from './chart-tooltip';
import classes from './time-chart.module.css';
import { ZoomArea, type Span } from './zoom-area';

type Props = (ChartLine | { lines: ChartLine[] }) & {
  label: string;
  /** By default, the span of the points. */
  range?: Span;
  bands?: ChartBand[];
  marks?: Mark[];
  height?: number | '100%';
  /** With it, the chart can be zoomed. */
  onZoom?(span?: Span): void;
};

/** The points of all lines that fall at one time. */
type Row = { at: number } & Record<number, ChartPoint>;

const HOUR_MS = 3600_000;
const AXIS = { tick: { fontSize: 11, fill: 'var(--mantine-color-dimmed)' }, axisLine: false, tickLine: false };
/** The outline keeps a short band in sight. */
const BAND = { fill: 'orange', fillOpacity: 0.2, stroke: 'orange', strokeOpacity: 0.5 };
const FEW_POINTS = 30;
/** Marks that are closer together than this share of the width are drawn as one. */
const MARK_GAP = 1 / 100;
const TICK_FORMATS = [
  [30 * 24 * HOUR_MS, 'YYYY-MM-DD'],
  [36 * HOUR_MS, 'MM-DD HH:mm'],
  [HOUR_MS / 6, 'HH:mm'],
] as const;

/** Lines of one unit share an axis. */
const scaleOf = ({ binary, unit = '' }: ChartLine) => (binary ? undefined : unit);

function rowsOf(lines: ChartLine[], marks: Mark[]): Row[] {
  // A mark has a row of its own, so that the pointer and the arrow keys stop at it.
  const rows = new Map(marks.map(({ at }): [number, Row] => [at, { at }]));
  for (const [index, { points }] of lines.entries())
    for (const point of points) rows.set(point.at, { ...rows.get(point.at), at: point.at, [index]: point });
  return [...rows.values()].sort((a, b) => a.at - b.at);
}

/** Values over time, each with a band for the extremes where a point stands for many readings. */
export function TimeChart({ label, range, bands = [], marks = [], height = 170, onZoom, ...drawn }: Props) {
  const lines = 'lines' in drawn ? drawn.lines : [drawn];
  const rows = rowsOf(lines, marks);
  const [from, to] = range ?? [rows[0]?.at ?? 0, rows.at(-1)?.at ?? 0];
  const tickFormat = TICK_FORMATS.find(([least]) => to - from > least)?.[1] ?? 'HH:mm:ss';
  const scales = [...new Set(lines.map(scaleOf))];
  const placeOf = (at: number) => Math.round((at - from) / (to - from) / MARK_GAP);
  const shownMarks = new Map(marks.map((mark) => [`${mark.kind} ${placeOf(mark.at)}`, mark]));
  const chart = (
    <ResponsiveContainer height={height}>
      <ComposedChart
        title={label}
        desc={onZoom && 'Plus and minus zoom, Shift with an arrow moves, and 0 resets.'}
        data={rows.length > 0 ? rows : [{ at: from }]}
        margin={{ top: marks.length > 0 ? 16 : 8, right: 8, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--mantine-color-default-border)" />
        <XAxis
          {...AXIS}
          dataKey="at"
          type="number"
          scale="time"
          domain={[from, to]}
          allowDataOverflow={onZoom !== undefined}
          ticks={[0, 1, 2, 3, 4].map((step) => from + ((to - from) * step) / 4)}
          interval="preserveStartEnd"
          tickFormatter={(at: number) => dayjs(at).format(tickFormat)}
        />
        {scales.map((scale, axis) => {
          const line = lines.find((each) => scaleOf(each) === scale)!;
          const isEmpty = lines.every((each) => scaleOf(each) !== scale || each.points.length === 0);
          return (
            <YAxis
              {...AXIS}
              key={axis}
              yAxisId={axis}
              orientation={axis % 2 ? 'right' : 'left'}
              width="auto"
              domain={line.binary || isEmpty ? [0, 1] : ['auto', 'auto']}
              allowDataOverflow={isEmpty}
              ticks={line.binary || isEmpty ? [0, 1] : undefined}
              tickFormatter={(value: number) =>
                isEmpty ? '' : valueText(line, value) + (scales.length > 1 && scale ? `\u00a0${scale}` : '')
              }
            />
          );
        })}
        {bands
          .filter(({ since, until = to }) => since <= to && until >= from)
          .map(({ since, until = to }, index) => (
            <ReferenceArea
              key={index}
              x1={Math.max(from, since)}
              x2={Math.min(to, until)}
              ifOverflow="hidden"
              {...BAND}
            />
          ))}
        {Array.from(shownMarks, ([key, { kind, at }]) => {
          const { colour, dashes, sign } = MARK_LOOKS[kind];
          const top = { value: sign, position: 'top', fill: colour, fontSize: 11, offset: 3 } as const;
          return <ReferenceLine key={key} x={at} stroke={colour} strokeDasharray={dashes} label={top} />;
        })}
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          content={({ active, label: at }) =>
            active && <ChartTooltip at={Number(at)} reachMs={(to - from) / 50} {...{ lines, marks, bands }} />
          }
        />
        {lines.flatMap((line, index) => {
          const colour = colourOfLine(index);
          const shared = {
            yAxisId: scales.indexOf(scaleOf(line)),
            type: line.binary || line.stepped ? 'stepAfter' : 'linear',
            stroke: colour,
            connectNulls: true,
            isAnimationActive: false,
          } as const;
          return [
            line.points.some(({ min, max }) => min !== max) && (
              <Area
                {...shared}
                key={`extremes ${index}`}
                dataKey={({ [index]: point }: Row) => point && [point.min, point.max]}
                // A spike of one reading is thinner than a pixel, so only the outline shows it.
                strokeOpacity={0.45}
                fill={colour}
                fillOpacity={0.15}
                activeDot={false}
              />
            ),
            <Line
              {...shared}
              key={index}
              dataKey={`${index}.mean`}
              strokeWidth={1.5}
              dot={line.points.length < FEW_POINTS && { r: 1.5, fill: colour }}
            />,
          ];
        })}
      </ComposedChart>
    </ResponsiveContainer>
  );
  if (!onZoom) return chart;
  return (
    <Stack gap={2} h={height === '100%' ? height : undefined}>
      <ZoomArea span={[from, to]} onZoom={onZoom}>
        {chart}
      </ZoomArea>
      <Group gap="0 12px" fz="xs" c="dimmed">
        {lines.map(
          ({ name }, index) =>
            name && (
              <span key={index}>
                <span className={classes.key} style={{ background: colourOfLine(index) }} />
                {name}
              </span>
            ),
        )}
        {[...new Set(marks.map(({ kind }) => MARK_LOOKS[kind]))].map(({ label: name, sign, colour }) => (
          <span key={name}>
            <Text span inherit c={colour} aria-hidden>
              {sign}
            </Text>{' '}
            {name}
          </span>
        ))}
        {bands.length > 0 && (
          <span>
            <span className={classes.key} style={{ background: BAND.fill, opacity: 0.5 }} />
            Alert
          </span>
        )}
      </Group>
    </Stack>
  );
}
