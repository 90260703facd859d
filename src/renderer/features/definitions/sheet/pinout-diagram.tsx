import { isPinList } from '@shared/definitions/boards/plain-board';
import type { DeviceBoard, Port } from '@shared/entities/device-board';
import { portsOn, rowsOf } from '../canvas/layout';

const [ROW, TOP, HALF_BOARD, LEAD, HALF_WIDTH] = [18, 34, 75, 30, 350];
const [LONGEST_LABEL, LONGEST_NAME, LONGEST_PIN] = [40, 21, 9];

const shortened = (text: string, longest: number) => (text.length > longest ? `${text.slice(0, longest - 1)}…` : text);

/** The board from above, or a list of its pins, with a label on a lead beside each pin that has one. */
export function PinoutDiagram({ board, labelOf }: { board: DeviceBoard; labelOf(port: Port): string }) {
  const height = TOP + rowsOf(board) * ROW + 10;
  const isList = isPinList(board);

  function pin(port: Port, row: number) {
    const outward = port.side === 'left' ? -1 : 1;
    const label = labelOf(port);
    const [inner, outer] = port.side === 'left' ? (['start', 'end'] as const) : (['end', 'start'] as const);
    return (
      <g key={`${port.side} ${row}`} transform={`translate(${outward * HALF_BOARD} ${TOP + row * ROW})`}>
        {label && <line x2={outward * LEAD} stroke="currentColor" />}
        <circle r={3.5} stroke="currentColor" fill={label ? 'currentColor' : 'var(--mantine-color-body)'} />
        <text
          x={-outward * 10}
          y={4}
          textAnchor={inner}
          fontFamily="var(--mantine-font-family-monospace)"
          fontWeight={label ? 700 : 400}
        >
          {shortened(port.name, LONGEST_PIN)}
        </text>
        <text x={outward * (LEAD + 5)} y={4} textAnchor={outer}>
          {shortened(label, LONGEST_LABEL)}
        </text>
      </g>
    );
  }

  return (
    <svg
      role="img"
      aria-label={`Pins of the ${board.name}`}
      viewBox={`${-HALF_WIDTH} -1 ${2 * HALF_WIDTH} ${height + 10}`}
      width="100%"
      fontSize={11}
      fill="currentColor"
    >
      <rect
        x={-HALF_BOARD}
        width={2 * HALF_BOARD}
        height={height}
        rx={6}
        fill="none"
        stroke="currentColor"
        strokeDasharray={isList ? '2 4' : undefined}
      />
      <text y={17} textAnchor="middle" fontWeight={600}>
        {shortened(board.name, LONGEST_NAME)}
      </text>
      {!isList && (
        <rect
          x={-18}
          y={height - 10}
          width={36}
          height={17}
          rx={2}
          fill="var(--mantine-color-body)"
          stroke="currentColor"
        />
      )}
      <text y={isList ? height - 8 : height + 2} textAnchor="middle" fontSize={9}>
        {isList ? 'A pin list, not the real layout' : 'USB'}
      </text>
      {portsOn(board, 'left').map(pin)}
      {portsOn(board, 'right').map(pin)}
    </svg>
  );
}
