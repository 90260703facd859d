import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Segment } from './segment';

/** The rows since the clock was set back. They came after all earlier ones, whatever their times say. */
interface Era {
  firstId: number;
  firstTime: number;
  /** Retention takes none of them for older than this. */
  notBefore: number;
}

/** A smaller step back is the system's own correction. */
export const SET_BACK_MS = 1000;

const ERA_NAME = /^(\d+)_(-?\d+)_(-?\d+)\.setback$/;

/** Each time that a log's clock went back. An empty file, whose name says all, marks it. */
export class Eras {
  private eras: Era[];

  constructor(
    private readonly folder: string,
    names: string[],
  ) {
    this.eras = names
      .flatMap((name) => {
        const [firstId, firstTime = 0, notBefore = 0] = ERA_NAME.exec(name)?.slice(1).map(Number) ?? [];
        return firstId ? [{ firstId, firstTime, notBefore }] : [];
      })
      .sort((a, b) => a.firstId - b.firstId);
  }

  async begin(firstId: number, firstTime: number, notBefore: number): Promise<void> {
    const era = { firstId, firstTime: Math.floor(firstTime), notBefore: Math.floor(notBefore) };
    await writeFile(this.pathOf(era), '');
    this.eras.push(era);
  }

  /** A segment of older rows from elsewhere belongs with the rows of its time. Before the first era, it is -1. */
  numberOf<Row>({ firstId, summary }: Segment<Row>): number {
    return this.eras.findLastIndex((era) => era.firstId <= firstId && era.firstTime - SET_BACK_MS <= summary.firstTime);
  }

  /** The segments of each era, oldest era first. */
  group<Row>(segments: Segment<Row>[]): Segment<Row>[][] {
    const groups = Array.from({ length: this.eras.length + 1 }, (): Segment<Row>[] => []);
    for (const segment of segments) groups[this.numberOf(segment) + 1]!.push(segment);
    return groups;
  }

  /** The time from which the segment's age counts. */
  agesFrom<Row>(segment: Segment<Row>): number {
    return Math.max(segment.summary.lastTime, this.eras[this.numberOf(segment)]?.notBefore ?? -Infinity);
  }

  /** Forgets those that ended before the oldest row that is left. */
  async dropBefore(firstId: number): Promise<void> {
    const ended = this.eras.filter((_, at) => (this.eras[at + 1]?.firstId ?? Infinity) <= firstId);
    this.eras = this.eras.slice(ended.length);
    for (const era of ended) await rm(this.pathOf(era), { force: true });
  }

  private pathOf({ firstId, firstTime, notBefore }: Era): string {
    return join(this.folder, `${String(firstId).padStart(12, '0')}_${firstTime}_${notBefore}.setback`);
  }
}
