import { withoutColours } from '../text/colours';

/** The last crash in a log, as its addresses. */
export interface Crash {
  /** The index of its last line. */
  end: number;
  /** The start of the SHA-256 of its firmware's ELF, which an ESP32 prints. */
  elf?: string;
  /** The innermost first. One that only lay on the stack may be left over from an earlier call. */
  addresses: { address: string; isGuess: boolean }[];
}

export interface CrashFrame {
  address: string;
  isGuess: boolean;
  function: string;
  /** Absent where the ELF has no line for it. */
  file?: string;
  line?: number;
}

export interface DecodedCrash {
  /** What it was decoded with. */
  firmware: string;
  frames: CrashFrame[];
}

export const MOST_ADDRESSES = 100;
/** An ESP32 prints registers, and on RISC-V a kilobyte of stack, between one address and the next. */
const LINES_APART = 20;

const STARTS =
  /Guru Meditation|abort\(\) was called|assert failed|CRASH DETECTED|Exception \(\d+\):|Soft WDT reset|Task watchdog got/;
/** ESPHome writes `pc` and `bt0` in lower case for a crash of another build, which this one's ELF would misread. */
const NAMED = /\b(?:PC|MEPC|RA|BT\d+|epc1|failed alloc call)\s*[:=]?\s*(?:0x)?(4[\da-fA-F]{7})\b/g;
const STACK_LINE = /^[\da-f]{8}:((?:\s+(?:0x)?[\da-f]{8}){1,8})\s*<?\s*$/i;

function addressesIn(line: string): Crash['addresses'] {
  const backtrace = /Backtrace:(.*)/.exec(line)?.[1];
  const stack = STACK_LINE.exec(line)?.[1];
  const pattern = backtrace ? /(?<!:)0x([\da-f]{8})/gi : stack ? /\b(?:0x)?(4[\da-f]{7})\b/gi : NAMED;
  return Array.from((backtrace ?? stack ?? line).matchAll(pattern), ([, digits]) => ({
    address: `0x${digits!.toLowerCase()}`,
    isGuess: stack !== undefined,
  }));
}

export function lastCrashIn(lines: string[]): Crash | undefined {
  let crash: (Crash & { hasBacktrace?: boolean }) | undefined;
  let isOver = false;
  for (const [at, written] of lines.entries()) {
    const line = withoutColours(written.slice(0, 2000)).trim();
    const addresses = addressesIn(line);
    const isBacktrace = line.includes('Backtrace:');
    const isNear = crash !== undefined && !isOver && at - crash.end <= LINES_APART;
    if (STARTS.test(line) || /^rst:0x|rst cause:/.test(line)) isOver = true;
    if (isNear && !isOver && crash) {
      crash.elf ??= /ELF file SHA256: ([\da-f]{8,64})/.exec(line)?.[1];
      if (STACK_LINE.test(line)) crash.end = at;
    }
    if (addresses.length === 0 || (addresses[0]!.isGuess && !isNear && !isOver)) continue;
    if (!crash || !isNear || isOver || (isBacktrace && crash.hasBacktrace)) crash = { end: at, addresses: [] };
    isOver = false;
    const known = new Set(crash.addresses.map(({ address }) => address));
    const added = addresses.filter(({ address }) => !known.has(address) && known.add(address));
    Object.assign(crash, {
      end: at,
      hasBacktrace: crash.hasBacktrace || isBacktrace,
      addresses: [...crash.addresses, ...added].slice(0, MOST_ADDRESSES),
    });
  }
  return crash && { end: crash.end, elf: crash.elf, addresses: crash.addresses };
}
