import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { CONFIRMATION, Control, Setting, Telnet } from '@shared/flasher/rfc2217';
import type { SimulatedBoard } from './board';

export interface BoardServerOptions {
  host: string;
  port: number;
  /** Speaks RFC 2217, which carries the reset lines, instead of raw bytes. */
  rfc2217?: boolean;
  /** A raw connection finds the firmware running, in place of download mode. */
  improv?: boolean;
}

/** Puts a board on a TCP port. It has one cable, so a new connection ends the one before. */
export async function serveBoard(board: SimulatedBoard, { host, port, rfc2217, improv }: BoardServerOptions) {
  const server = createServer({ noDelay: true }, (socket) => {
    const link = rfc2217 ? connectTelnet(board, socket) : connectRaw(board, socket, improv);
    socket.on('close', () => void link.close()).on('error', () => socket.destroy());
  });
  await once(server.listen(port, host), 'listening');
  const address = `${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  return {
    url: `${rfc2217 ? 'rfc2217' : 'socket'}://${address}`,
    async close() {
      board.unplug();
      await once(server.close(), 'close');
    },
  };
}

/** A raw socket has no reset lines, so each connection finds the board in download mode. */
function connectRaw(board: SimulatedBoard, socket: Socket, improv = false) {
  const link = board.connect({ onData: (bytes) => socket.write(bytes), onLost: () => socket.destroy() });
  if (!improv) board.boot(true, { quiet: true });
  socket.on('data', (bytes: Buffer) => void link.write(bytes));
  return link;
}

function connectTelnet(board: SimulatedBoard, socket: Socket) {
  const lines = { dtr: false, rts: false };
  const telnet = new Telnet((bytes) => socket.write(bytes), {
    onData: (bytes) => void link.write(bytes),
    onSetting(setting, value) {
      const [control] = value;
      if (setting === Setting.baudRate && value.length === 4) void link.setBaudRate(Buffer.from(value).readUInt32BE());
      if (setting === Setting.control) {
        if (control === Control.dtrOn || control === Control.dtrOff) lines.dtr = control === Control.dtrOn;
        if (control === Control.rtsOn || control === Control.rtsOff) lines.rts = control === Control.rtsOn;
        void link.setLines(lines);
      }
      telnet.sendSetting(setting + CONFIRMATION, value);
    },
  });
  const link = board.connect({ onData: (bytes) => telnet.sendData(bytes), onLost: () => socket.destroy() });
  socket.on('data', (bytes: Buffer) => telnet.receive(bytes));
  return link;
}
