import dayjs from 'dayjs';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { formatDate } from './format';

export interface ChartPoint {
  at: number;
  mean: number;
  min?: number;
  max?: number;
}

interface Props {
  label: string;
  points: ChartPoint[];
  unit?: string;
  /** By default, the span of the points. */
  range?: [from: number, to: number];
  /** An on-and-off value, drawn as steps. */
  binary?: boolean;
  /** For on and for off. */
  words?: readonly string[];
  /** A number that holds until it is next set. */
  stepped?: boolean;
  /** Shaded times, such as when an alert was firing. One without `until` runs to the end. */
  bands?: { since: number; until?: number }[];
  height?: number;
}

const COLOUR = 'var(--mantine-color-indigo-5)';
const AXIS = { tick: { fontSize: 11, fill: 'var(--mantine-color-dimmed)' }, axisLine: false, tickLine: false };
const TOOLTIP = { background: 'var(--mantine-color-body)', border: 'var(--hairline)', borderRadius: 6, fontSize: 12 };
/** The outline keeps a short band in sight. */
const BAND = { fill: 'orange', fillOpacity: 0.2, stroke: 'orange', strokeOpacity: 0.5 };
const FEW_POINTS = 30;

/** Without the last digits that arithmetic leaves on a mean or a tick. */
const numberText = (value: unknown) => String(Number(Number(value).toPrecision(15)));

/** A value over time, with a band for the extremes where each point stands for many readings. */
export function TimeChart({
  label,
  points,
  unit = '',
  range,
  binary,
  words = ['On', 'Off'],
  stepped,
  bands = [],
  height = 170,
}: Props) {
  const [from, to] = range ?? [points[0]?.at ?? 0, points.at(-1)?.at ?? 0];
  const tickFormat = to - from > 36 * 3600_000 ? 'MM-DD HH:mm' : to - from > 600_000 ? 'HH:mm' : 'HH:mm:ss';
  const valueText = binary ? (value: unknown) => words[value ? 0 : 1]! : numberText;
  const curve = binary || stepped ? 'stepAfter' : 'linear';
  return (
    <ResponsiveContainer height={height}>
      <ComposedChart title={label} data={points} margin={{ top: 8, right: 8, bottom: 0, left: 0 }}>
        <CartesianGrid vertical={false} stroke="var(--mantine-color-default-border)" />
        <XAxis
          {...AXIS}
          dataKey="at"
          type="number"
          scale="time"
          domain={[from, to]}
          ticks={[0, 1, 2, 3, 4].map((step) => from + ((to - from) * step) / 4)}
          interval="preserveStartEnd"
          tickFormatter={(at: number) => dayjs(at).format(tickFormat)}
        />
        <YAxis
          {...AXIS}
          width="auto"
          domain={binary ? [0, 1] : ['auto', 'auto']}
          ticks={binary ? [0, 1] : undefined}
          tickFormatter={valueText}
        />
        {bands.map(({ since, until = to }) => (
          <ReferenceArea key={`${since} ${until}`} x1={since} x2={until} ifOverflow="hidden" {...BAND} />
        ))}
        <Tooltip
          isAnimationActive={false}
          contentStyle={TOOLTIP}
          itemStyle={{ color: 'inherit', padding: 0 }}
          labelFormatter={(at) => formatDate(Number(at))}
          formatter={(value) => `${[value].flat().map(valueText).join(' to ')} ${unit}`}
        />
        {points.some(({ min, max }) => min !== max) && (
          <Area
            name="Range"
            type={curve}
            dataKey={({ min, max }: ChartPoint) => [min, max]}
            stroke="none"
            fill={COLOUR}
            fillOpacity={0.15}
            activeDot={false}
            isAnimationActive={false}
          />
        )}
        <Line
          name="Value"
          type={curve}
          dataKey="mean"
          stroke={COLOUR}
          strokeWidth={1.5}
          dot={points.length < FEW_POINTS && { r: 1.5, fill: COLOUR }}
          isAnimationActive={false}
        />
      </ComposedChart>
    </ResponsiveContainer>
  );
}
