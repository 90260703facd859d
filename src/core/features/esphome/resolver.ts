import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Configuration } from '@shared/definitions/configuration';
import { profileSchema, type Profile } from '@shared/profile/profile';
import { readIfPresent } from '../../store/durable-files';
import { keepTail } from './back-end';
import { shareDownloads } from './build-folders';
import { runProgram } from './programs';
import { PROJECT_FILE, writeProject } from './project';

const LONGEST_MS = 120_000;
const SHOWN_LINES = 15;
/** Packages and components come only by git. Its refusal is then told by its English words. */
const NO_DOWNLOADS = { GIT_ALLOW_PROTOCOL: 'none', LANGUAGE: 'en' };

export type Resolution = { profile: Profile } | { needsDownload: true } | { refusal: string };

export interface ResolveOptions {
  /** Whether ESPHome may fetch the packages and components that it names from elsewhere, and run them. */
  mayDownload: boolean;
  signal: AbortSignal;
}

/** Has ESPHome say what a configuration means. That must hold our `wirebench_profile`. One at a time with `mayDownload`, and one without. */
export async function resolve(
  { program, folder }: { program: string; folder: string },
  configuration: Configuration,
  { mayDownload, signal }: ResolveOptions,
): Promise<Resolution> {
  const data = join(folder, 'resolving', mayDownload ? 'shared' : 'local');
  const project = `${data}-project`;
  let cwd = project;
  const clear = () => rm(project, { recursive: true, force: true, maxRetries: 5 });
  const log = keepTail(() => {});
  await clear();
  try {
    cwd = await writeProject(project, configuration);
    if (mayDownload) await shareDownloads(data, join(folder, 'downloads'));
    await runProgram(program, ['config', PROJECT_FILE], {
      cwd,
      env: { ESPHOME_DATA_DIR: data, ...(!mayDownload && NO_DOWNLOADS) },
      signal: AbortSignal.any([signal, AbortSignal.timeout(LONGEST_MS)]),
      onLine: log.onLine,
    });
    const written = await readIfPresent(join(cwd, 'profile.json'));
    if (written) {
      const { data: profile, error } = profileSchema.safeParse(JSON.parse(written.toString()));
      return profile ? { profile } : { refusal: error.issues[0]!.message };
    }
  } finally {
    await clear();
  }
  if (log.lines.some((line) => /transport '\w+' not allowed/.test(line))) return { needsDownload: true };
  // Its sentences, without the YAML that it prints around them.
  const isSentence = (line: string) => /^\s*(ERROR|\w*Error)\b|^\s*(?![\w.]+:|- |INFO |WARNING ).*[.?]$/.test(line);
  const told = log.lines.filter(isSentence).map((line) => line.trim().replaceAll(join(cwd, '/'), ''));
  return { refusal: told.slice(-SHOWN_LINES).join('\n') || 'ESPHome stopped without saying why.' };
}
