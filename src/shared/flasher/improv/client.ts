import { visibleText } from '../../text/visible-text';
import { diagnose, RESTART } from '../boot-diagnosis';
import { cancelled } from '../flash-error';
import type { Port, SerialLink } from '../port';
import { boardError, noAnswer, noImprov, notRunning, restarted, unplugged } from './failures';
import {
  decodeCall,
  encodeCall,
  encodePacket,
  ImprovCommand,
  ImprovError,
  ImprovState,
  type Packet,
  PacketReader,
  PacketType,
} from './packets';
import type { ImprovBoard, SeenNetwork } from './status';

const BAUD_RATE = 115_200;
/** A board that is starting misses what it is sent, so the first question is repeated each second. */
const GREETINGS = { usually: 8, afterRestart: 30 };
const GREETING_MS = 1000;
const ANSWER_MS = 5000;
const SCAN_MS = 20_000;
/** ESPHome gives up after 30 seconds, or after 90 if it was on another network. */
const JOIN_MS = 100_000;
const MAX_NETWORKS = 100;
const KEPT_LOG = { lines: 100, characters: 300 };

type Heard = Packet | 'restart';

/** Speaks Improv to the board on a port, one request at a time. What the board logs stays in here: it holds the password. */
export class ImprovClient {
  /** Aborts, with the cause, once the port is lost or given up. */
  readonly ended: AbortSignal;
  private readonly losing = new AbortController();
  private readonly reader = new PacketReader();
  private readonly decoder = new TextDecoder();
  private link?: SerialLink;
  private listener?: (heard: Heard) => void;
  private lines: { text: string; at: number }[] = [];
  private line = '';
  private urls: string[] = [];

  constructor(signal: AbortSignal) {
    this.ended = this.losing.signal;
    if (signal.aborted) this.losing.abort(cancelled());
    signal.addEventListener('abort', () => this.losing.abort(cancelled()));
  }

  /** The reset lines are left as opening sets them, which restarts only some boards. */
  async open(port: Port): Promise<void> {
    this.ended.throwIfAborted();
    const onData = (bytes: Uint8Array) => this.hear(this.reader.push(bytes));
    this.link = await port.open(BAUD_RATE, { onData, onLost: () => this.losing.abort(unplugged()) }, this.ended);
  }

  async close(): Promise<void> {
    this.losing.abort(cancelled());
    await this.link?.close();
  }

  async identify(onRestart?: () => void): Promise<ImprovBoard> {
    const state = await this.greet(onRestart);
    const [firmware = '', version = '', chip = '', name = ''] = (
      await this.call(ImprovCommand.getInfo, [], ANSWER_MS, (texts) => texts)
    ).map(visibleText);
    const wifi = state === ImprovState.stopped ? 'unavailable' : state === ImprovState.joined ? 'set' : 'unset';
    return { name, firmware, version, chip, wifi, urls: this.urls };
  }

  /** The strongest first. */
  scan(): Promise<SeenNetwork[]> {
    const seen = new Map<string, SeenNetwork>();
    const strength = (network?: SeenNetwork) => network?.signal ?? -1000;
    return this.call(ImprovCommand.getNetworks, [], SCAN_MS, ([ssid, rssi = '', isLocked]) => {
      if (ssid === undefined) return [...seen.values()].sort((a, b) => strength(b) - strength(a));
      const network = { ssid, signal: /^-\d{1,3}$/.test(rssi) ? Number(rssi) : undefined, isOpen: isLocked === 'NO' };
      const isNews = seen.has(ssid) ? strength(network) > strength(seen.get(ssid)) : seen.size < MAX_NETWORKS;
      if (isNews && visibleText(ssid)) seen.set(ssid, network);
      return undefined;
    });
  }

  /** Resolves once the board is on the network, with the URLs that it gives, if any. */
  join(ssid: string, password: string): Promise<string[]> {
    return this.call(ImprovCommand.setWifi, [ssid, password], JOIN_MS, urlsIn);
  }

  private async greet(onRestart?: () => void): Promise<number> {
    let hasRestarted = false;
    for (let tries = 0; tries < (hasRestarted ? GREETINGS.afterRestart : GREETINGS.usually); tries++) {
      if (!hasRestarted && this.lines.some(({ text }) => RESTART.test(text))) {
        hasRestarted = true;
        onRestart?.();
      }
      const state = await this.exchange(encodeCall(ImprovCommand.getState), GREETING_MS, (heard) =>
        heard !== 'restart' && heard.type === PacketType.state ? heard.data[0] : undefined,
      );
      if (state !== undefined) return state;
      // One crash, or an ESP8266's start at another rate, may yet be followed by an answer.
      const diagnosis = tries >= 2 && diagnose(this.lines);
      if (diagnosis && this.lines.filter(({ text }) => RESTART.test(text)).length > 2) throw notRunning(diagnosis);
    }
    const diagnosis = diagnose(this.lines);
    throw diagnosis ? notRunning(diagnosis) : noImprov();
  }

  /** Sends a command, and gives its results to `read` until that returns something. */
  private async call<T>(command: number, texts: string[], ms: number, read: (texts: string[]) => T | undefined) {
    const outcome = await this.exchange(encodeCall(command, texts), ms, (heard) => {
      if (heard === 'restart') return heard;
      if (heard.type === PacketType.error) {
        const [code = ImprovError.none] = heard.data;
        // A join that an earlier conversation began may fail at any time.
        const isOfAnother = code === ImprovError.cannotJoin && command !== ImprovCommand.setWifi;
        return code === ImprovError.none || isOfAnother ? undefined : boardError(code);
      }
      const result = heard.type === PacketType.result ? decodeCall(heard.data) : undefined;
      return result?.command === command ? read(result.texts) : undefined;
    });
    if (outcome === undefined) throw noAnswer();
    if (outcome === 'restart') throw restarted(diagnose(this.lines));
    if (outcome instanceof Error) throw outcome;
    return outcome as T;
  }

  /** Gives the first thing that `read` makes of what is heard, or nothing after `ms`. */
  private async exchange<T>(call: Uint8Array, ms: number, read: (heard: Heard) => T | undefined) {
    this.ended.throwIfAborted();
    const packet = encodePacket(PacketType.command, call);
    let finish!: (outcome?: T) => void;
    const finished = new Promise<T | undefined>((resolve) => (finish = resolve));
    const giveUp = () => finish();
    const timer = setTimeout(() => {
      this.hear(this.reader.skipUnfinished());
      finish();
    }, ms);
    this.ended.addEventListener('abort', giveUp);
    this.listener = (heard) => {
      const outcome = read(heard);
      if (outcome !== undefined) finish(outcome);
    };
    // Not awaited: a write to native USB hangs for as long as the firmware does not read.
    this.link!.write(packet).catch(() => this.losing.abort(unplugged()));
    const outcome = await finished;
    clearTimeout(timer);
    this.ended.removeEventListener('abort', giveUp);
    this.listener = undefined;
    if (outcome === undefined) this.ended.throwIfAborted();
    return outcome;
  }

  private hear({ packets, log }: ReturnType<PacketReader['push']>): void {
    for (const packet of packets) {
      // A board that has a network sends its URLs after its state.
      const result = packet.type === PacketType.result ? decodeCall(packet.data) : undefined;
      if (result?.command === ImprovCommand.getState) this.urls = urlsIn(result.texts);
      this.listener?.(packet);
    }
    const texts = (this.line + this.decoder.decode(log, { stream: true }))
      .split('\n')
      .map((text) => text.slice(0, KEPT_LOG.characters));
    this.line = texts.pop()!;
    this.lines = [...this.lines, ...texts.map((text) => ({ text, at: Date.now() }))].slice(-KEPT_LOG.lines);
    if (texts.some((text) => RESTART.test(text))) this.listener?.('restart');
  }
}

const urlsIn = (texts: string[]) => [...new Set(texts.map(visibleText).filter(Boolean))];
