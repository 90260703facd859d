import { messageOf } from '@shared/api/errors';
import { adapterName } from '@shared/flasher/adapters';
import { FlashError } from '@shared/flasher/flash-error';
import type { LinkListener, Port, SerialLink } from '@shared/flasher/port';

const BUFFER_SIZE = 64 * 1024;

/** Browsers offer it in Chromium only, and only to localhost and HTTPS. */
export const hasWebSerial = 'serial' in navigator;

/** A browser does not tell a port's path, so each gets a number. */
const paths = new WeakMap<SerialPort, string>();
let portCount = 0;

function pathOf(port: SerialPort): string {
  if (!paths.has(port)) paths.set(port, `USB port ${++portCount}`);
  return paths.get(port)!;
}

/** Has the browser ask for a port. Gives its path, or nothing if the user picks none. */
export async function requestWebSerialPort(): Promise<string | undefined> {
  try {
    return pathOf(await navigator.serial.requestPort());
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotFoundError') return undefined;
    throw error;
  }
}

/** The ports that the user has allowed, and that are plugged in. */
export async function webSerialPorts(): Promise<Port[]> {
  return (hasWebSerial ? await navigator.serial.getPorts() : []).map((port) => {
    const { usbVendorId, usbProductId } = port.getInfo();
    const ids = { usbVendorId, usbProductId };
    return {
      info: { path: pathOf(port), label: adapterName(ids) ?? 'Serial port', ...ids },
      async open(baudRate, listener) {
        const link = new WebSerialLink(port, listener);
        await link.open(baudRate).catch((error: unknown) => {
          const linux = /Linux/.test(navigator.userAgent) ? ' On Linux, your user must be in the dialout group.' : '';
          const hint = `${messageOf(error)} Close any other program or tab that uses it.${linux}`;
          throw new FlashError('failed_initialize', `Could not open ${pathOf(port)}.`, hint);
        });
        return link;
      },
    };
  });
}

class WebSerialLink implements SerialLink {
  private reader?: ReadableStreamDefaultReader<Uint8Array>;
  private writer?: WritableStreamDefaultWriter<Uint8Array>;
  private reading = Promise.resolve();
  private changing: Promise<unknown> = Promise.resolve();
  private isOpen = false;

  constructor(
    private readonly port: SerialPort,
    private readonly listener: LinkListener,
  ) {}

  async open(baudRate: number): Promise<void> {
    await this.port.open({ baudRate, bufferSize: BUFFER_SIZE });
    this.isOpen = true;
    this.writer = this.port.writable!.getWriter();
    this.reading = this.read();
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.writer!.write(bytes);
  }

  setLines: SerialLink['setLines'] = ({ dtr, rts }) =>
    this.port.setSignals({ dataTerminalReady: dtr, requestToSend: rts });

  /** Web Serial changes the rate only by opening the port anew. */
  setBaudRate(baudRate: number): Promise<void> {
    const reopened = this.shut().then(() => this.open(baudRate));
    this.changing = reopened.catch(() => {});
    return reopened;
  }

  async close(): Promise<void> {
    await this.changing;
    await this.shut();
  }

  private async shut(): Promise<void> {
    this.isOpen = false;
    await Promise.allSettled([this.reader?.cancel(), this.writer?.abort()]);
    await this.reading;
    this.writer?.releaseLock();
    await this.port.close().catch(() => {});
  }

  private async read(): Promise<void> {
    // After a framing or overrun error the port has a new stream; after an unplug it has none.
    while (this.isOpen && this.port.readable) {
      const reader = (this.reader = this.port.readable.getReader());
      try {
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read())
          this.listener.onData(chunk.value);
        break;
      } catch {
        continue;
      } finally {
        reader.releaseLock();
      }
    }
    if (this.isOpen) this.listener.onLost();
  }
}
