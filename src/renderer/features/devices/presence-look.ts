import type { Presence } from '@shared/devices/device-state';

export const PRESENCE_LOOK: Record<Presence, { label: string; color: string; meaning: string }> = {
  online: { label: 'Online', color: 'teal', meaning: 'Connected to the broker' },
  asleep: { label: 'Asleep', color: 'blue', meaning: 'Away between reports, as planned' },
  late: { label: 'Late', color: 'orange', meaning: 'Its keep-alive is overdue' },
  offline: { label: 'Offline', color: 'gray', meaning: 'Not connected' },
};
