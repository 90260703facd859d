import { ERASED, SECTOR_SIZE } from './protocol';

const GROUP_SIZE = 16 * SECTOR_SIZE;
/** Bounds the time that one deflate takes, and the work that an error throws away. */
const MAX_RUN = 64 * SECTOR_SIZE;

/** A stretch of a part, counted from the part's first byte. */
export interface Run {
  start: number;
  end: number;
}

function* stretches({ start, end }: Run, size: number): Generator<Run> {
  for (let at = start; at < end; at += size) yield { start: at, end: Math.min(at + size, end) };
}

/**
 * The runs of sectors in which the board differs from `bytes`. It asks for one hash per 64 KB, and for the hashes
 * of single sectors only where that one differs and is not the hash of blank flash.
 */
export async function changedRuns(
  bytes: Uint8Array,
  md5: (bytes: Uint8Array) => string,
  md5OnBoard: (run: Run) => Promise<string>,
): Promise<Run[]> {
  const blank = new Uint8Array(GROUP_SIZE).fill(ERASED);
  const wanted = ({ start, end }: Run) => bytes.subarray(start, end);
  const runs: Run[] = [];
  for (const group of stretches({ start: 0, end: bytes.length }, GROUP_SIZE)) {
    const found = await md5OnBoard(group);
    if (found === md5(wanted(group))) continue;
    const isBlank = found === md5(blank.subarray(0, group.end - group.start));
    for (const sector of stretches(group, SECTOR_SIZE)) {
      const same = isBlank
        ? wanted(sector).every((byte) => byte === ERASED)
        : (await md5OnBoard(sector)) === md5(wanted(sector));
      if (same) continue;
      const last = runs.at(-1);
      if (last?.end === sector.start && last.end - last.start < MAX_RUN) last.end = sector.end;
      else runs.push(sector);
    }
  }
  return runs;
}
