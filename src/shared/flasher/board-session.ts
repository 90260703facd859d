import { messageOf } from '../api/errors';
import { baudRatesFor } from './adapters';
import { Bootloader, type BoardIdentity, type ConnectOptions } from './bootloader';
import { cancelled, FlashError, flashMessages } from './flash-error';
import { PacketTransport, PortLostError } from './packet-transport';
import type { Port } from './port';
import { unlessAborted } from '../waiting';

export interface SessionOptions extends ConnectOptions {
  port: Port;
  /** The fastest rate to try. By default it depends on the adapter. */
  baudRate?: number;
  signal: AbortSignal;
}

export interface Connection {
  bootloader: Bootloader;
  board: BoardIdentity;
  baudRate: number;
  /** Switches to `baudRate`. */
  speedUp(): Promise<void>;
  /** Waits for outside work, but not past a cancel or an unplug. */
  during<T>(work: Promise<T>): Promise<T>;
}

/**
 * Connects, does the work and restarts the board. When the work fails with anything but a `FlashError`, it connects
 * again and repeats the work at the next lower rate. The port is free when this settles.
 */
export async function withBoard<T>(
  options: SessionOptions,
  work: (connection: Connection) => Promise<T>,
  onSlowDown: (baudRate: number, cause: string) => void,
): Promise<T & { restarted: boolean }> {
  const rates = baudRatesFor(options.port.info, options.baudRate);
  if (rates.length === 1) rates.push(rates[0]!);
  let known: BoardIdentity | undefined;
  let earlierCause = '';

  for (let attempt = 0; ; attempt++) {
    const baudRate = rates[attempt]!;
    const transport = new PacketTransport(options.port, options.signal);
    const bootloader = new Bootloader(transport);
    let connected = false;
    try {
      await transport.open().catch((error: unknown) => Promise.reject(known ? failedReopening(error) : error));
      const board = await bootloader.connect(options);
      if (known && known.mac !== board.mac) {
        throw new FlashError('write_failed', flashMessages.writeFailed, 'Another board is now on this port.');
      }
      known = board;
      connected = true;
      const result = await work({
        bootloader,
        board,
        baudRate,
        speedUp: () => bootloader.changeBaudRate(baudRate),
        during: (outside) => unlessAborted(outside, transport.signal),
      });
      return { ...result, restarted: await leave(bootloader, transport, board) };
    } catch (thrown) {
      if (options.signal.aborted) throw cancelled();
      // esptool-js reports an unplug during its retries as a failure to connect.
      const error: unknown = transport.signal.aborted ? transport.signal.reason : thrown;
      if (error instanceof FlashError) {
        // A refused board goes back to the firmware that it had.
        if (connected) await leave(bootloader, transport, known!);
        throw error;
      }
      const cause = messageOf(error);
      if (!known) throw new FlashError('failed_initialize', flashMessages.failedInitialize, cause);
      if (!connected || error instanceof PortLostError || attempt === rates.length - 1) {
        const hint = connected ? cause : `${earlierCause}. Then, on connecting again: ${cause}`;
        throw new FlashError('write_failed', flashMessages.writeFailed, hint);
      }
      earlierCause = cause;
      await bootloader.returnToRomBaudRate().catch(() => {});
      onSlowDown(rates[attempt + 1]!, cause);
    } finally {
      await transport.close();
    }
  }
}

/** An unplug can show first as a failed write or as silence, and only at the retry as a port that has gone. */
function failedReopening(error: unknown): FlashError {
  const told = [new PortLostError().message, messageOf(error), error instanceof FlashError && error.hint];
  return new FlashError('write_failed', flashMessages.writeFailed, told.filter(Boolean).join(' '));
}

/** Whether the board was restarted. The work is done by now, so nothing here may fail it. */
async function leave(bootloader: Bootloader, transport: PacketTransport, board: BoardIdentity): Promise<boolean> {
  try {
    await (transport.hasLines ? bootloader.startFirmware(board.chip) : bootloader.returnToRomBaudRate());
    return transport.hasLines;
  } catch (error) {
    // A board on native USB drops off the bus as it restarts.
    return error instanceof PortLostError;
  }
}
