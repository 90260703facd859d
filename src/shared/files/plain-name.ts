import { utf8Length } from '../definitions/param-kinds';

export const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Whether a file or folder may have this name. The same rules on every system, since a data folder moves between them. */
export const isPlainName = (name: string) =>
  !/[\\:*?"<>|\p{Cc}]|[. ]$/u.test(name) && !WINDOWS_DEVICE.test(name) && utf8Length(name) <= 255;
