import { devicePath } from '../devices/paths';

/** What a label's QR code holds: the device's name, or with Wirebench's address a link to its page. */
export const labelCode = (name: string, address: string) =>
  address ? `${address.replace(/\/+$/, '')}${devicePath(name)}` : name;

/** The name in what was typed or scanned. A scanner with Caps Lock on sends capitals. */
export const nameInCode = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/^https?:.*\/admin\/devices\//, '');
