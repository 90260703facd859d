import { promisify } from 'node:util';
import { messageOf } from '@shared/api/errors';
import { adapterName } from '@shared/flasher/adapters';
import { FlashError } from '@shared/flasher/flash-error';
import type { Lines, Port, PortInfo } from '@shared/flasher/port';
import { linuxLines } from './linux-lines';

const usbId = (hex?: string) => (hex ? Number.parseInt(hex, 16) : undefined);

/** This computer's serial ports. The binding loads on first use, since most runs never need it. */
export async function listNativePorts(): Promise<PortInfo[]> {
  const { SerialPort } = await import('serialport');
  const ports = (await SerialPort.list()).map(({ path, vendorId, productId, manufacturer }) => {
    const ids = { usbVendorId: usbId(vendorId), usbProductId: usbId(productId) };
    return { path, label: adapterName(ids) ?? manufacturer ?? 'Serial port', ...ids };
  });
  // Linux lists dozens of legacy UARTs that have no connector, and macOS its Bluetooth and debug consoles.
  return ports.filter(({ path }) => !/^\/dev\/(ttyS\d+|tty\.(Bluetooth|debug-console|wlan-debug).*)$/.test(path));
}

export function explainOpenFailure(path: string, error: unknown, platform = process.platform): FlashError {
  const cause = messageOf(error);
  const failure = (hint: string) => new FlashError('failed_initialize', `Could not open ${path}.`, hint);
  if (platform === 'linux' && /permission denied/i.test(cause)) {
    return failure(
      'Your user may not use it. Run "sudo usermod -aG dialout $USER" (uucp on Arch), then sign in again.',
    );
  }
  if (/lock|busy|access denied|temporarily unavailable/i.test(cause)) {
    return failure('Another program is using it. Close any serial monitor or IDE, then try again.');
  }
  if (/no such file|not found/i.test(cause)) return failure('There is no such port. Is the board plugged in?');
  return failure(cause);
}

export function nativePort(info: PortInfo): Port {
  return {
    info,
    async open(baudRate, listener) {
      const { SerialPort } = await import('serialport');
      const port = new SerialPort({ path: info.path, baudRate, autoOpen: false });
      await promisify(port.open.bind(port))().catch((error: unknown) => {
        throw explainOpenFailure(info.path, error);
      });
      const binding = port.port!;
      let ended = false;
      const lose = () => {
        if (!ended) listener.onLost();
        ended = true;
      };
      port.on('data', listener.onData).on('close', lose).on('error', lose);
      // Asking for the lines fails on a pseudo-terminal, which has none.
      const hasLines = await binding.get().then(
        () => true,
        () => false,
      );
      const lines =
        process.platform === 'linux'
          ? await linuxLines((binding as { fd: number | null }).fd!)
          : { setLines: (levels: Lines) => binding.set(levels) };
      return {
        write: (bytes) =>
          new Promise((resolve, reject) => port.write(bytes, (error) => (error ? reject(error) : resolve()))),
        ...(hasLines && lines),
        setsLinesTogether: process.platform !== 'win32',
        setBaudRate: (rate) => binding.update({ baudRate: rate }),
        async close() {
          ended = true;
          if (!port.isOpen) return;
          // Closing waits for unsent bytes unless they are dropped first.
          await binding.flush().catch(() => {});
          await new Promise((resolve) => port.close(resolve));
        },
      };
    },
  };
}
