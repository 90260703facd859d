/** A kind of paper. All lengths are in millimetres, as width and height. */
export interface Stock {
  name: string;
  page: [number, number];
  label: [number, number];
  columns: number;
  rows: number;
  /** Between two columns. */
  gap: number;
}

const roll = (width: number, height: number): Stock => ({
  name: `Label printer, ${width} × ${height} mm`,
  page: [width, height],
  label: [width, height],
  columns: 1,
  rows: 1,
  gap: 0,
});

export const STOCKS: Stock[] = [
  { name: 'A4, 21 labels of 63.5 × 38.1 mm', page: [210, 297], label: [63.5, 38.1], columns: 3, rows: 7, gap: 2.54 },
  {
    name: 'Letter, 30 labels of 2⅝ × 1 in',
    page: [215.9, 279.4],
    label: [66.675, 25.4],
    columns: 3,
    rows: 10,
    gap: 3.175,
  },
  roll(62, 29),
  roll(57, 32),
  roll(50, 25),
  roll(89, 36),
];
