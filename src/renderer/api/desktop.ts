import type { DesktopBridge } from '@shared/hosts/desktop';

/** Absent in a browser. */
export const desktop = (globalThis as { desktop?: DesktopBridge }).desktop;

void desktop?.untilCoreRuns();
