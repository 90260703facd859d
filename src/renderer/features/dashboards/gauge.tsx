import { clamp } from '@mantine/hooks';
import classes from './dashboards.module.css';

interface Props {
  label: string;
  /** The reading as it is shown, which may lie beyond either end. */
  text: string;
  value?: number;
  min: number;
  max: number;
  isAlerting: boolean;
}

const ARC = { d: 'M 16 56 A 44 44 0 0 1 104 56', fill: 'none', strokeWidth: 10, pathLength: 1 };

export function Gauge({ label, text, value, min, max, isAlerting }: Props) {
  const shown = clamp(value ?? min, min, max);
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuemin={min}
      aria-valuemax={max}
      aria-valuenow={shown}
      aria-valuetext={text}
      className={classes.reading}
    >
      <svg viewBox="0 5 120 62" textAnchor="middle" fill="currentColor" aria-hidden>
        <path {...ARC} stroke="var(--mantine-color-default-border)" />
        <path
          {...ARC}
          stroke={`var(--mantine-color-${isAlerting ? 'orange' : 'indigo'}-5)`}
          strokeDasharray={`${(shown - min) / (max - min)} 2`}
        />
        <text x={60} y={54} fontSize={Math.min(16, 110 / text.length)} fontWeight={600}>
          {text}
        </text>
        {[min, max].map((end, at) => (
          <text key={end} x={at ? 104 : 16} y={65} fontSize={7} fill="var(--mantine-color-dimmed)">
            {end}
          </text>
        ))}
      </svg>
    </div>
  );
}
