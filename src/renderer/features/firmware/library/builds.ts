import { isUnderWay, type Build } from '@shared/firmware/build';
import { pause } from '@shared/flasher/waiting';
import { api } from '../../../api/client';

const POLL_MS = 300;

export const startBuild = (device: string, force = false) =>
  api('POST devices/:id/build', { params: { id: device }, query: { force } });

export const cancelBuild = (id: string) => api('POST builds/:id/cancel', { params: { id } });

/** Follows a build to its end. Each call of `onNews` brings the lines since the last, from the log's start. */
export async function followBuild(id: string, signal: AbortSignal, onNews: (build: Build, lines: string[]) => void) {
  for (let from = 0; ; await pause(POLL_MS)) {
    const { log, ...build } = await api('GET builds/:id', { params: { id }, query: { from }, signal });
    from = log.next;
    onNews(build, log.lines);
    if (!isUnderWay(build)) return build;
  }
}
