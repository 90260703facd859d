import { redactor } from '../secrets/redactor';

// oxlint-disable-next-line no-control-regex
const COLOUR_CODES = /\x1b\[(?![58]m|6m|28m)[\d;]*m/g;
const LONGEST_LINE = 1000;
const MOST_LINES = 2000;

/** The end of a log. Colours go first, as they would part a name from its secret, and long lines are cut last. */
export function describeLog(lines: string[]): string {
  const kept = redactor.text(lines.slice(-MOST_LINES).join('\n').replace(COLOUR_CODES, '')).split('\n');
  const earlier = lines.length > MOST_LINES ? [`[${lines.length - MOST_LINES} earlier lines left out]`] : [];
  return [
    ...earlier,
    ...kept.map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line)),
  ].join('\n');
}
