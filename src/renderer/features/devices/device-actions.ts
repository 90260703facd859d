import {
  IconCloudUpload,
  IconDatabaseExport,
  IconDownload,
  IconHeartbeat,
  IconKey,
  IconQrcode,
  IconReplace,
} from '@tabler/icons-react';
import type { NavigateFunction } from 'react-router';
import { describeEntity } from '@shared/entities/describe';
import { deviceEntity, isAdopted, type Device } from '@shared/entities/device';
import { api } from '../../api/client';
import { refresh } from '../../api/queries';
import type { Action } from '../../data-view/data-view-options';
import { confirm } from '../../ui/confirm';
import { attempt, copyText, toast } from '../../ui/toasts';
import { downloadFirmware, openOta } from '../firmware';
import { replaceBoardPath } from '../kits';
import { openLabels } from '../labels';
import { showDownload } from '../telemetry';

export const DEVICES = describeEntity(deviceEntity);

export async function copyYaml(name: string): Promise<void> {
  await copyText((await api('GET devices/:id/yaml', { params: { id: name } })).yaml);
}

/** Waits for a call that changes a device's state, and shows the new state or the failure. */
export const changeDevice = (name: string, sent: Promise<unknown>) =>
  attempt(async () => {
    await sent;
    await refresh(`devices/${name}/state`);
  });

export async function rotatePassword({ name }: Device): Promise<void> {
  const note = 'The device is disconnected, and cannot sign in until it is flashed again, by cable or over the air.';
  if (!(await confirm({ title: `Give ${name} a new broker password?`, note, confirm: 'Rotate password' }))) return;
  await api('POST devices/:id/rotate-password', { params: { id: name } });
  await refresh('devices');
  toast('Password rotated', `Upload new firmware to ${name}.`);
}

export const hasFile = (device: Device) => !isAdopted(device);

/** In a device's menu, in the list and on its page. */
export const deviceActions = (navigate: NavigateFunction): Action<Device>[] => [
  { label: 'Download keep alives', icon: IconHeartbeat, run: ({ name }) => showDownload('keepalives', name) },
  { label: 'Download all data', icon: IconDatabaseExport, run: ({ name }) => showDownload('alldata', name) },
  {
    label: 'Download firmware',
    access: 'flashBoards',
    icon: IconDownload,
    visible: hasFile,
    run: ({ name }) => downloadFirmware(name),
  },
  {
    label: 'Update over the air',
    access: 'flashBoards',
    icon: IconCloudUpload,
    visible: ({ otaEnabled }) => otaEnabled,
    run: ({ name }) => openOta([name]),
  },
  { label: 'Print its label', icon: IconQrcode, run: ({ name }) => openLabels([name]) },
  {
    label: 'Replace its board',
    access: 'flashBoards',
    icon: IconReplace,
    visible: hasFile,
    run: ({ name }) => navigate(replaceBoardPath(name)),
  },
  { label: 'Rotate broker password', access: 'admin', icon: IconKey, visible: hasFile, run: rotatePassword },
];
