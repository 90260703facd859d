import { create } from 'zustand';
import { codeOf } from '@shared/api/errors';
import { download } from '../../api/client';

export interface UploadRequest {
  device?: string;
  /** A firmware of the library. Without one, the device's is compiled. */
  firmware?: string;
  /** Ends with a download instead of a flash. */
  download?: boolean;
  /** Starts at once, if this board is on this port. */
  known?: { port: string; mac: string };
}

export interface OtaRequest {
  devices: string[];
  /** An earlier firmware, which is then sent at once. */
  firmware?: string;
}

/** `opened` counts, so that each opening starts afresh. */
export const useDialogs = create<{ upload?: UploadRequest; ota?: OtaRequest; opened: number }>(() => ({ opened: 0 }));

const show = (dialogs: { upload?: UploadRequest; ota?: OtaRequest }) =>
  useDialogs.setState(({ opened }) => ({ upload: undefined, ota: undefined, ...dialogs, opened: opened + 1 }));

export const closeDialogs = () => show({});
export const openFlash = (upload: UploadRequest) => show({ upload });
export const openUpload = (device: string) => openFlash({ device });
export const openOta = (devices: string[], firmware?: string) => show({ ota: { devices, firmware } });

/** The port whose Wi-Fi is being set. That dialog opens above the others. */
export const useWifiDialog = create<{ port?: string }>(() => ({}));
export const openWifi = (port: string) => useWifiDialog.setState({ port });
export const closeWifi = () => useWifiDialog.setState({ port: undefined });

/** Saves the device's factory image, compiling it first if need be. */
export async function downloadFirmware(device: string): Promise<void> {
  try {
    await download('GET devices/:id/firmware', { params: { id: device } });
  } catch (error) {
    if (codeOf(error) !== 'not_built') throw error;
    openFlash({ device, download: true });
  }
}
