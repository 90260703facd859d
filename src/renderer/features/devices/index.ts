import { lazy } from 'react';
import type { UiFeature } from '../../ui-feature';
import DevicesScreen from './devices-screen';

export { DEVICES } from './device-actions';
export { showDiff } from './firmware-changes';
export { FirmwareVersion } from './firmware-version';
export { PresenceBadge } from './presence-badge';
export { DEVICE_FORM } from './substitutions-field';
export { useLiveValues } from './use-device';

export const SubsystemPanel = lazy(async () => ({
  default: (await import('./controls/subsystem-panel')).SubsystemPanel,
}));

export const devicesFeature: UiFeature = {
  screens: [
    {
      path: 'fleet',
      access: 'viewDevices',
      title: 'Fleet overview',
      component: lazy(() => import('./fleet/fleet-screen')),
    },
    {
      path: 'devices',
      access: 'viewDevices',
      title: 'Devices',
      // Not lazy: it brings the parts that most screens are made of, which would otherwise be 35 small requests.
      component: DevicesScreen,
      records: { source: 'devices', first: true, link: (name) => `/admin/devices/${name}` },
    },
    { path: 'devices/:name', access: 'viewDevices', component: lazy(() => import('./device/device-screen')) },
  ],
};
