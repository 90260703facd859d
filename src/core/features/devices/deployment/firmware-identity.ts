/** What tells one firmware from another: its configuration's version, and which build of that it is. */
export interface FirmwareIdentity {
  version?: string;
  buildId?: string;
}

/** Why a device that reports this does not run the expected firmware. What is not expected is not compared. */
export function mismatchOf({ version, buildId }: FirmwareIdentity, reported: FirmwareIdentity): string | undefined {
  if (version && reported.version !== version) return `It reports ${reported.version ?? 'no version'}, not ${version}.`;
  if (!buildId || reported.buildId === buildId) return undefined;
  return `It reports ${reported.buildId ? `build ${reported.buildId}` : 'no build'}, not ${buildId}, so its earlier firmware still runs.`;
}
