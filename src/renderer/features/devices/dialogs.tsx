import { modals } from '@mantine/modals';
import type { ExportKind } from '@shared/fleet/telemetry';
import { DownloadForm } from './download-form';
import { FirmwareChanges } from './firmware-changes';

const DOWNLOAD_TITLES = { keepalives: 'Download keep alives', alldata: 'Download all data', raw: 'Download raw data' };

export function showDiff(name: string): void {
  modals.open({ title: `Firmware changes for ${name}`, size: 1100, children: <FirmwareChanges name={name} /> });
}

/** Without a device, the download covers those that the list's search finds. */
export function showDownload(kind: ExportKind, device?: string, deviceSearch?: string): void {
  const id = modals.open({
    title: `${DOWNLOAD_TITLES[kind]} of ${device ?? (deviceSearch ? `the devices matching “${deviceSearch}”` : 'all devices')}`,
    children: <DownloadForm kind={kind} device={device} deviceSearch={deviceSearch} onDone={() => modals.close(id)} />,
  });
}
