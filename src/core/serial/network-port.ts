import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { codeOf, messageOf } from '@shared/api/errors';
import { FlashError } from '@shared/flasher/flash-error';
import type { LinkListener, Port, SerialLink } from '@shared/flasher/port';
import { Control, Setting, Telnet } from '@shared/flasher/rfc2217';

const CONNECT_TIMEOUT = 5000;

export const isNetworkPort = (path: string) => /^[a-z0-9]+:\/\//i.test(path);

export function isPortPath(path: string): boolean {
  return !isNetworkPort(path) || (/^(socket|rfc2217):/i.test(path) && URL.canParse(path) && new URL(path).port !== '');
}

/** A port at `socket://host:port` or `rfc2217://host:port`. */
export function networkPort(path: string): Port {
  if (!isPortPath(path)) {
    throw new Error(`"${path}" is not a port. Give a serial path, socket://host:port or rfc2217://host:port.`);
  }
  const url = new URL(path);
  return {
    info: { path, label: 'Network port' },
    async open(baudRate, listener, signal) {
      const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port), noDelay: true });
      const timer = setTimeout(() => socket.destroy(new Error('No answer.')), CONNECT_TIMEOUT);
      try {
        await once(socket, 'connect', { signal });
      } catch (error) {
        socket.destroy();
        const hint = codeOf(error) === 'ECONNREFUSED' ? 'Nothing listens there.' : messageOf(error);
        throw new FlashError('failed_initialize', `Could not open ${path}.`, hint);
      } finally {
        clearTimeout(timer);
      }
      socket.on('close', listener.onLost).on('error', () => socket.destroy());
      const link = url.protocol === 'socket:' ? rawLink(socket, listener) : telnetLink(socket, listener);
      await link.setBaudRate(baudRate);
      return {
        ...link,
        async close() {
          socket.off('close', listener.onLost).removeAllListeners('data');
          // An orderly end, so that the other side still gets the last change of the reset lines.
          socket
            .end()
            .unref()
            .setTimeout(500, () => socket.destroy());
        },
      };
    },
  };
}

function rawLink(socket: Socket, listener: LinkListener): Omit<SerialLink, 'close'> {
  socket.on('data', listener.onData);
  return { write: async (bytes) => void socket.write(bytes), setBaudRate: async () => {} };
}

function telnetLink(socket: Socket, { onData }: LinkListener): Omit<SerialLink, 'close'> {
  const telnet = new Telnet((bytes) => socket.write(bytes), { onData, onSetting() {} });
  socket.on('data', (bytes: Buffer) => telnet.receive(bytes));
  telnet.offerOptions();
  // Eight data bits, no parity, one stop bit.
  telnet.sendSetting(Setting.dataSize, [8]);
  telnet.sendSetting(Setting.parity, [1]);
  telnet.sendSetting(Setting.stopSize, [1]);
  telnet.sendSetting(Setting.control, [Control.noFlowControl]);
  return {
    write: async (bytes) => telnet.sendData(bytes),
    async setLines({ dtr, rts }) {
      telnet.sendSetting(Setting.control, [dtr ? Control.dtrOn : Control.dtrOff]);
      telnet.sendSetting(Setting.control, [rts ? Control.rtsOn : Control.rtsOff]);
    },
    async setBaudRate(baudRate) {
      const value = Buffer.alloc(4);
      value.writeUInt32BE(baudRate);
      telnet.sendSetting(Setting.baudRate, [...value]);
    },
  };
}
