import type { WebSocket } from 'ws';
import { messageOf } from '@shared/api/errors';
import type { Port, SerialLink } from '@shared/flasher/port';
import { boardSocketRequestSchema } from '@shared/flasher/simulated-board';
import { requireAccess, type Auth } from '../../auth/auth';

const SIGN_IN_MS = 5000;
const POLICY_VIOLATION = 1008;

/** Lets the flasher in a browser reach a simulated board, as Web Serial lets it reach a real one. */
export function serveBoardSocket(socket: WebSocket, auth: Auth, portOf: (id: string) => Port): void {
  let opening: Promise<SerialLink> | undefined;
  let token: string | undefined;
  const signInTimer = setTimeout(() => socket.close(POLICY_VIOLATION, 'Sign in first'), SIGN_IN_MS);

  async function receive(frame: Buffer, isBinary: boolean): Promise<void> {
    const request = isBinary ? { bytes: frame } : boardSocketRequestSchema.parse(JSON.parse(String(frame)));
    if ('open' in request) token ??= request.open.token;
    requireAccess('flashBoards', auth.userOf(token));
    if ('open' in request && !opening) {
      clearTimeout(signInTimer);
      const listener = { onData: (bytes: Uint8Array) => socket.send(bytes), onLost: () => socket.close() };
      opening = portOf(request.open.board).open(request.open.baudRate, listener, new AbortController().signal);
      await opening;
      return socket.send('{"open":true}');
    }
    const link = await opening;
    if ('bytes' in request) await link?.write(request.bytes);
    else if ('lines' in request) await link?.setLines?.(request.lines);
    else if ('baudRate' in request) await link?.setBaudRate(request.baudRate);
  }

  socket.on('message', (frame: Buffer, isBinary) => {
    // A close reason is at most 123 bytes.
    const refuse = (error: unknown) =>
      socket.close(
        POLICY_VIOLATION,
        messageOf(error)
          .replace(/[^ -~]/g, '')
          .slice(0, 120),
      );
    receive(frame, isBinary).catch(refuse);
  });
  socket.on('close', () => {
    clearTimeout(signInTimer);
    opening?.then((link) => link.close()).catch(() => {});
  });
}
