/** A port as the user picks it. */
export interface PortInfo {
  /** A serial path, a URL or `simulated:NAME`. */
  path: string;
  /** The adapter's name. */
  label: string;
  usbVendorId?: number;
  usbProductId?: number;
  simulated?: boolean;
}

/** The two control lines that development boards wire to BOOT (DTR) and EN (RTS). */
export interface Lines {
  dtr: boolean;
  rts: boolean;
}

export interface LinkListener {
  onData(bytes: Uint8Array): void;
  /** The cable was pulled, or the other end hung up. Never called after `close`. */
  onLost(): void;
}

/** An open port. */
export interface SerialLink {
  write(bytes: Uint8Array): Promise<void>;
  /** Absent where there are no control lines: raw sockets and pseudo-terminals. */
  setLines?(lines: Lines): Promise<void>;
  /** Both change in one step, as they do not on Windows, in a browser or over RFC 2217. */
  setsLinesTogether?: boolean;
  /** Where it is absent, closing the port releases the lines. */
  keepLinesOnClose?(): Promise<void>;
  setBaudRate(baudRate: number): Promise<void>;
  /** Frees the port without waiting for unsent bytes, and never fails. */
  close(): Promise<void>;
}

/** All that the flasher and the monitor need of serialport, Web Serial, a socket or a simulated board. */
export interface Port {
  info: PortInfo;
  open(baudRate: number, listener: LinkListener, signal: AbortSignal): Promise<SerialLink>;
}
