import { portAt } from '@core/serial/port-at';
import { validate } from '@shared/api/validation';
import { wifiNetwork } from '@shared/entities/site';
import { describeFailure } from '@shared/firmware/build';
import { SentPasswords } from '@shared/flasher/improv/sent-passwords';
import { ImprovSession } from '@shared/flasher/improv/session';
import { describeIdentity, describeNetwork, type ImprovStatus, NO_WIFI } from '@shared/flasher/improv/status';
import { visibleText } from '@shared/text/visible-text';
import { readPassword } from './read-password';

export interface WifiArguments {
  port: string;
  ssid?: string;
  passwordStdin?: boolean;
}

export async function setWifi({ port, ssid, passwordStdin }: WifiArguments): Promise<void> {
  if (passwordStdin && ssid === undefined) throw new Error('Name the network with --ssid.');
  const password = passwordStdin ? await readPassword() : '';
  const network = ssid === undefined ? undefined : validate(wifiNetwork, { ssid, password });

  let status: ImprovStatus = { step: 'asking' };
  let changed = () => {};
  const show = (next: ImprovStatus) => ((status = next), changed());
  async function until<T>(read: (status: ImprovStatus) => T | undefined): Promise<T> {
    while (!status.failure && read(status) === undefined) await new Promise<void>((wake) => (changed = wake));
    if (status.failure) throw new Error(describeFailure(status.failure));
    return read(status)!;
  }

  const session = new ImprovSession({ takePort: () => portAt(port), passwords: new SentPasswords(), show });
  try {
    const board = await until((now) => now.board);
    console.log([describeIdentity(board), ...(network ? [] : board.urls)].join('\n'));
    if (board.wifi === 'unavailable') throw new Error(NO_WIFI);
    if (network) {
      void session.join(network);
      const urls = await until((now) => (now.step === 'joined' ? now.board?.urls : undefined));
      console.log([`Joined ${ssid}.`, ...urls].join('\n'));
    } else {
      const seen = await until((now) => now.networks);
      const lines = seen.map((each) => `  ${visibleText(each.ssid)} (${describeNetwork(each)})`);
      console.log(lines.join('\n') || (status.scanProblem ?? 'It sees no network.'));
    }
  } finally {
    await session.close();
  }
}
