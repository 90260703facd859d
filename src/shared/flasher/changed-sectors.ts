import { ERASED, SECTOR_SIZE } from './protocol';

const GROUP_SIZE = 16 * SECTOR_SIZE;
/** Bounds the time that one deflate takes, and the work that an error throws away. */
const MAX_RUN = 64 * SECTOR_SIZE;
/** Sectors of a group. */
const SAMPLES = [15, 9, 4];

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
 * of single sectors only where that one differs and is not the hash of blank flash. After 64 KB that differed
 * throughout, as in other firmware, the next are taken to do so too if three samples do: each hash is a round trip.
 */
export async function changedRuns(
  bytes: Uint8Array,
  md5: (bytes: Uint8Array) => string,
  md5OnBoard: (run: Run) => Promise<string>,
): Promise<Run[]> {
  const blank = new Uint8Array(GROUP_SIZE).fill(ERASED);
  const wanted = ({ start, end }: Run) => bytes.subarray(start, end);
  const runs: Run[] = [];
  const differs = async (run: Run) => (await md5OnBoard(run)) !== md5(wanted(run));
  async function samplesDiffer(sectors: Run[]) {
    for (const at of SAMPLES) if (!sectors[at] || !(await differs(sectors[at]))) return false;
    return true;
  }
  /** Where the last sector that stays as it is ends. */
  let sameUntil = 0;
  for (const group of stretches({ start: 0, end: bytes.length }, GROUP_SIZE)) {
    const found = await md5OnBoard(group);
    if (found === md5(wanted(group))) {
      sameUntil = group.end;
      continue;
    }
    const isBlank = found === md5(blank.subarray(0, group.end - group.start));
    const sectors = [...stretches(group, SECTOR_SIZE)];
    const isAllNew = !isBlank && group.start - sameUntil >= GROUP_SIZE && (await samplesDiffer(sectors));
    for (const sector of sectors) {
      const isNew = isAllNew || (isBlank ? wanted(sector).some((byte) => byte !== ERASED) : await differs(sector));
      if (!isNew) {
        sameUntil = sector.end;
        continue;
      }
      const last = runs.at(-1);
      if (last?.end === sector.start && last.end - last.start < MAX_RUN) last.end = sector.end;
      else runs.push(sector);
    }
  }
  return runs;
}
