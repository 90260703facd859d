export interface ChartPoint {
  at: number;
  mean: number;
  min?: number;
  max?: number;
}

export interface ChartLine {
  /** Tells it from the others of its chart. */
  name?: string;
  points: ChartPoint[];
  unit?: string;
  /** An on-and-off value, drawn as steps. */
  binary?: boolean;
  /** For on and for off. */
  words?: readonly string[];
  /** A number that holds until it is next set. */
  stepped?: boolean;
}

/** A shaded time, such as when an alert was firing. Without `until` it runs to the end. */
export interface ChartBand {
  since: number;
  until?: number;
  text?: string;
}

/** None is the orange of a band or the red of a reboot. */
const COLOURS = ['indigo-5', 'teal-6', 'pink-5', 'yellow-6', 'cyan-5', 'grape-5', 'lime-6', 'gray-6'];

export const colourOfLine = (at: number) => `var(--mantine-color-${COLOURS[at % COLOURS.length]})`;

export const MARK_LOOKS = {
  update: { label: 'Update', colour: 'var(--mantine-color-green-6)', sign: '▲', dashes: undefined },
  reboot: { label: 'Reboot', colour: 'var(--mantine-color-red-6)', sign: '↻', dashes: '3 3' },
};

/** A number is without the last digits that arithmetic leaves on a mean or a tick. */
export const valueText = ({ binary, words = ['On', 'Off'] }: ChartLine, value: number) =>
  binary ? words[value ? 0 : 1]! : String(Number(value.toPrecision(15)));
