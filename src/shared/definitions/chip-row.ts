/** What the silicon can do, whatever board it sits on. Pins are GPIO numbers. */
export interface ChipRow {
  /** ESPHome's `variant`; the ESP8266 has a section of its own instead. */
  variant?: string;
  /** ESPHome builds for it with ESP-IDF only, not with Arduino. */
  isIdfOnly?: true;
  /** Where ESPHome's default is one that it warns may not boot. */
  cpuFrequency?: string;
  gpios: number[];
  flash: number[];
  /** Taken on modules that have PSRAM; on the S3, octal PSRAM. */
  psram?: number[];
  /** These have no pull resistors either. */
  inputOnly: number[];
  strapping: number[];
  console: number[];
  adc1: number[];
  adc2: number[];
  hasUnreliableAdc2?: true;
  wake: number[];
  /** ESPHome accepts `wakeup_pin` for it, but has no code by which that wakes this chip. */
  wakesOnlyByExt1?: true;
  /** `buses` leaves out a low-power one, which works on few pins. */
  i2c: { buses: number; sda: number; scl: number };
  /** The log may take one of them. */
  uarts: number;
  /** It has a USB port of its own, which needs no serial adapter. */
  hasUsb?: true;
  /** Transmit channels, and the symbols of memory that each has. */
  rmt?: { channels: number; symbols: number };
  ledcChannels?: number;
  pulseCounters?: number;
  wifi: boolean;
  bluetooth: boolean;
  /** The id in its images' headers, where in flash it starts from, and whether an image suits only some revisions. */
  image: { id?: number; bootloaderAt: number; isForRevision?: true };
  /** Addresses of registers, on a chip whose own USB port needs more than the reset lines. */
  reset?: {
    watchdog: { config: number; timeout: number; lock: number };
    /** With USB JTAG, over which a reset leaves both watchdogs running. */
    superWatchdog?: { config: number; lock: number; key: number; autoFeedBit: number };
    /** `staysForced` if the "stay in download mode" bit of `options` outlasts a reset. */
    usbOtg?: { straps: number; options: number; staysForced?: true } | 'always by watchdog';
  };
  /** What a flasher can observe of it, and so what a simulated board shows. */
  rom: {
    /** Newer chips are told by their answer to "get security info" alone. */
    magic?: number;
    /** The first of the fuses that hold its MAC. */
    mac: number;
    /** Where the count of flash encryptions begins. */
    encryption?: { fuse: number; bit: number };
    /** The form of its answer to "get security info". A chip that has none is asked for `secureBootFuse`. */
    securityInfo?: 'short' | 'with-chip-id';
    secureBootFuse?: number;
    spi: { base: number; user2: number; data: number };
    others?: [address: number, value: number][];
  };
}
