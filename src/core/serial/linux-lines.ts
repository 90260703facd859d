import { promisify } from 'node:util';
import type { Lines } from '@shared/flasher/port';

const [TCGETS, TCSETS, TIOCMGET, TIOCMSET] = [0x5401, 0x5402, 0x5415, 0x5418];
const [DTR, RTS, HUPCL] = [0x2, 0x4, 0x400];
/** The kernel's termios is 9 words long, and the third holds the control flags. */
const [TERMIOS_WORDS, CONTROL_FLAGS] = [9, 2];

/**
 * The control lines of an open port on Linux. serialport's own `set` first clears break, and gives up if that fails,
 * as it does on the CH343 and other cdc-acm adapters that have none.
 */
export async function linuxLines(fd: number) {
  const { default: koffi } = await import('koffi');
  const ioctl = promisify(koffi.load(null).func('int ioctl(int fd, unsigned long request, void *words)').async);
  async function change(get: number, set: number, edit: (words: Uint32Array) => void): Promise<void> {
    const words = new Uint32Array(TERMIOS_WORDS);
    const isRead = (await ioctl(fd, get, words)) === 0;
    edit(words);
    if (!isRead || (await ioctl(fd, set, words)) !== 0)
      throw new Error('The adapter refused to set its DTR and RTS lines.');
  }
  return {
    setLines: ({ dtr, rts }: Lines) =>
      change(
        TIOCMGET,
        TIOCMSET,
        (words) => (words[0] = (words[0]! & ~(DTR | RTS)) | (dtr ? DTR : 0) | (rts ? RTS : 0)),
      ),
    keepLinesOnClose: () => change(TCGETS, TCSETS, (words) => (words[CONTROL_FLAGS]! &= ~HUPCL)),
  };
}
