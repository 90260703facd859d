import { isUnderWay, type Build, type LogPage } from '@shared/firmware/build';
import { pause } from '@shared/flasher/waiting';
import { api, itemPath } from '../../../api/client';

const POLL_MS = 300;

export const startBuild = (device: string, force = false) =>
  api.post<Build>(`${itemPath('devices', device)}/build${force ? '?force=1' : ''}`);

export const cancelBuild = (id: string) => api.post(`builds/${id}/cancel`);

/** Follows a build to its end. Each call of `onNews` brings the lines since the last, from the log's start. */
export async function followBuild(id: string, signal: AbortSignal, onNews: (build: Build, lines: string[]) => void) {
  for (let from = 0; ; await pause(POLL_MS)) {
    const { log, ...build } = await api.get<Build & { log: LogPage }>(`builds/${id}?from=${from}`, signal);
    from = log.next;
    onNews(build, log.lines);
    if (!isUnderWay(build)) return build;
  }
}
