import { apiUrl } from '@shared/api/address';
import { FlashError } from '@shared/flasher/flash-error';
import type { LinkListener, Port, SerialLink } from '@shared/flasher/port';
import { BOARD_SOCKET, simulatedPortInfo, type BoardSocketRequest } from '@shared/flasher/simulated-board';
import { api } from '../../../api/client';
import { useSession } from '../../../api/session';

/** The core's simulated boards, each at the end of a websocket. */
export async function simulatedPorts(): Promise<Port[]> {
  return (await api('GET simulatedboards')).map((board) => ({
    info: simulatedPortInfo(board),
    open: (baudRate, listener) => connect(board.id, baudRate, listener),
  }));
}

function connect(board: string, baudRate: number, listener: LinkListener): Promise<SerialLink> {
  const socket = new WebSocket(location.origin.replace(/^http/, 'ws') + apiUrl(`sockets/${BOARD_SOCKET}`));
  socket.binaryType = 'arraybuffer';
  const send = async (request: BoardSocketRequest) => socket.send(JSON.stringify(request));
  const link: SerialLink = {
    write: async (bytes) => socket.send(bytes as Uint8Array<ArrayBuffer>),
    setLines: (lines) => send({ lines }),
    setsLinesTogether: true,
    setBaudRate: (rate) => send({ baudRate: rate }),
    close: () =>
      new Promise((resolve) => {
        if (socket.readyState === WebSocket.CLOSED) return resolve();
        socket.onmessage = null;
        socket.onclose = () => resolve();
        socket.close();
      }),
  };
  return new Promise((resolve, reject) => {
    socket.onopen = () => send({ open: { token: useSession.getState().token ?? '', board, baudRate } });
    socket.onclose = ({ reason }) =>
      reject(new FlashError('failed_initialize', 'Could not open the simulated board.', reason));
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data !== 'string') return listener.onData(new Uint8Array(data));
      socket.onclose = listener.onLost;
      resolve(link);
    };
  });
}
