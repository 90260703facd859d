import type { Build } from '@shared/firmware/build';
import { isUnderWay } from '@shared/jobs/job';
import { api } from '../../api/client';
import { changesOf } from '../jobs';

export const startBuild = (device: string, force = false) =>
  api('POST devices/:id/build', { params: { id: device }, query: { force } });

/** Follows a build to its end. Each call of `onNews` brings the lines since the last, from the log's start. */
export async function followBuild(id: string, signal: AbortSignal, onNews: (build: Build, lines: string[]) => void) {
  let from = 0;
  for await (const _ of changesOf(id, signal)) {
    const { log, ...build } = await api('GET builds/:id', { params: { id }, query: { from }, signal });
    from = log.next;
    onNews(build, log.lines);
    if (!isUnderWay(build)) return build.firmware;
  }
}
