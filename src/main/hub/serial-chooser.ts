import { BrowserWindow, type Session } from 'electron';
import { ask, tell } from '../ask';

/** Electron has no port chooser for Web Serial. A hub's page gets only the ports that the user picks in this one. */
export function askForSerialPorts(session: Session): void {
  session.on('select-serial-port', async (event, ports, contents, choose) => {
    event.preventDefault();
    const window = BrowserWindow.fromWebContents(contents);
    if (!window) return choose('');
    const names = ports.map(({ portName, displayName }) => (displayName ? `${displayName} (${portName})` : portName));
    if (ports.length === 0) {
      await tell(window, 'info', 'No serial port was found', 'Plug the board in with a cable that carries data.');
      return choose('');
    }
    const answer = await ask(window, {
      type: 'question',
      message: 'Which port is the board on?',
      detail: "The hub's page may use it until Wirebench is closed.",
      buttons: [...names, 'Cancel'],
      onEscape: 'Cancel',
    });
    choose(ports[names.indexOf(answer)]?.portId ?? '');
  });
}
