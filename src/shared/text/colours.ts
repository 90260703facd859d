// oxlint-disable-next-line no-control-regex
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

/** A board's log as plain text. */
export const withoutColours = (text: string) => text.replace(COLOUR_CODES, '');
