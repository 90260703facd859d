import type { DesktopBridge } from '@shared/desktop';

/** Absent in a browser. */
export const desktop = (globalThis as { desktop?: DesktopBridge }).desktop;
