/** Telnet with the com port option (RFC 2217): a serial port, control lines and all, over TCP. */
const IAC = 255;
const BEGIN_OPTION = 250;
const END_OPTION = 240;
const BINARY = 0;
const SUPPRESS_GO_AHEAD = 3;
const COM_PORT = 44;
const [WILL, WONT, DO, DONT] = [251, 252, 253, 254];
const SUPPORTED = [BINARY, SUPPRESS_GO_AHEAD, COM_PORT];

export const Setting = { baudRate: 1, dataSize: 2, parity: 3, stopSize: 4, control: 5 } as const;
export const Control = { noFlowControl: 1, dtrOn: 8, dtrOff: 9, rtsOn: 11, rtsOff: 12 } as const;
/** A server confirms a setting under its number plus this. */
export const CONFIRMATION = 100;

export interface TelnetListener {
  onData(bytes: Uint8Array): void;
  onSetting(setting: number, value: number[]): void;
}

function escape(bytes: Uint8Array): Uint8Array {
  const escaped = new Uint8Array(bytes.length * 2);
  let length = 0;
  for (const byte of bytes) {
    escaped[length++] = byte;
    if (byte === IAC) escaped[length++] = IAC;
  }
  return escaped.subarray(0, length);
}

/** Either end of a connection. */
export class Telnet {
  private state: 'data' | 'command' | 'negotiation' = 'data';
  private verb = 0;
  private option?: number[];
  private readonly announced = new Set<string>();

  constructor(
    private readonly send: (bytes: Uint8Array) => void,
    private readonly listener: TelnetListener,
  ) {}

  offerOptions(): void {
    for (const option of SUPPORTED) for (const verb of [WILL, DO]) this.announce(verb, option);
  }

  sendData(bytes: Uint8Array): void {
    this.send(escape(bytes));
  }

  sendSetting(setting: number, value: number[]): void {
    this.send(Uint8Array.of(IAC, BEGIN_OPTION, COM_PORT, setting, ...escape(Uint8Array.from(value)), IAC, END_OPTION));
  }

  receive(bytes: Uint8Array): void {
    let data: number[] = [];
    const flush = () => {
      if (data.length > 0) this.listener.onData(Uint8Array.from(data));
      data = [];
    };
    for (const byte of bytes) {
      const { state } = this;
      this.state = 'data';
      if (state === 'negotiation') this.answer(this.verb, byte);
      else if (state === 'data' && byte === IAC) this.state = 'command';
      else if (state === 'data' || byte === IAC) {
        if (!this.option) data.push(byte);
        else if (this.option.length < 64) this.option.push(byte);
      } else if (byte === BEGIN_OPTION) this.option = [];
      else if (byte === END_OPTION) {
        const [option, setting = 0, ...value] = this.option ?? [];
        this.option = undefined;
        flush();
        if (option === COM_PORT) this.listener.onSetting(setting, value);
      } else if (byte >= WILL) {
        this.verb = byte;
        this.state = 'negotiation';
      }
    }
    flush();
  }

  private answer(verb: number, option: number): void {
    const supported = SUPPORTED.includes(option);
    if (verb === WILL) this.announce(supported ? DO : DONT, option);
    if (verb === DO) this.announce(supported ? WILL : WONT, option);
  }

  /** Each announcement goes out once, or two ends would answer each other for ever. */
  private announce(verb: number, option: number): void {
    const key = `${verb} ${option}`;
    if (this.announced.has(key)) return;
    this.announced.add(key);
    this.send(Uint8Array.of(IAC, verb, option));
  }
}
