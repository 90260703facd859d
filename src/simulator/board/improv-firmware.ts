import {
  decodeCall,
  encodeCall,
  encodePacket,
  ImprovCommand,
  ImprovError,
  ImprovState,
  PacketReader,
  PacketType,
} from '@shared/flasher/improv/packets';
import { SIMULATED_NETWORKS } from '@shared/flasher/simulated-board';

const JOIN_MS = 800;
/** From a range that is kept for examples, and leads nowhere. */
const URL = 'http://192.0.2.10';

/** The one part of a firmware that a simulated board plays: Improv, with made-up networks. */
export class ImprovFirmware {
  /** It outlasts a restart. */
  network?: string;
  private reader = new PacketReader();
  private joining?: NodeJS.Timeout;

  constructor(
    private readonly identity: { chip: string; name: string },
    private readonly send: (bytes: Uint8Array) => void,
  ) {}

  halt(): void {
    clearTimeout(this.joining);
    this.joining = undefined;
    this.reader = new PacketReader();
  }

  receive(bytes: Uint8Array): void {
    for (const { type, data } of this.reader.push(bytes).packets) {
      if (type !== PacketType.command) continue;
      const { command, texts = [] } = decodeCall(data) ?? {};
      if (command === undefined) this.fail(ImprovError.damaged);
      else if (command === ImprovCommand.getState) this.tellState(command);
      else if (command === ImprovCommand.setWifi) this.join(texts);
      else if (command === ImprovCommand.getNetworks) this.listNetworks();
      else if (command !== ImprovCommand.getInfo) this.fail(ImprovError.unknownCommand);
      else this.answer(command, ['Simulated firmware', '1.0', this.identity.chip, this.identity.name]);
    }
  }

  private tellState(command: number): void {
    const state = this.joining ? 'joining' : this.network ? 'joined' : 'ready';
    this.send(encodePacket(PacketType.state, [ImprovState[state]]));
    if (state === 'joined') this.answer(command, [URL]);
  }

  private listNetworks(): void {
    for (const { ssid, password, signal } of SIMULATED_NETWORKS)
      if (signal) this.answer(ImprovCommand.getNetworks, [ssid, String(signal), password ? 'YES' : 'NO']);
    this.answer(ImprovCommand.getNetworks, []);
  }

  private join([ssid, password]: string[]): void {
    clearTimeout(this.joining);
    this.joining = setTimeout(() => {
      this.joining = undefined;
      this.network = SIMULATED_NETWORKS.find((each) => each.ssid === ssid && each.password === password)?.ssid;
      if (!this.network) this.fail(ImprovError.cannotJoin);
      this.tellState(ImprovCommand.setWifi);
    }, JOIN_MS).unref();
    this.tellState(ImprovCommand.setWifi);
    // ESPHome logs the password too.
    this.send(Buffer.from(`[D][simulator]: Pretending to join ${ssid} with ${password}\r\n`));
  }

  private answer(command: number, texts: string[]): void {
    this.send(encodePacket(PacketType.result, encodeCall(command, texts)));
  }

  private fail(code: number): void {
    this.send(encodePacket(PacketType.error, [code]));
  }
}
