import type { Firmware } from '../entities/firmware';
import type { FlashRecord, FlashReport } from '../entities/flash';
import type { Passport } from '../entities/passport';
import { messageOf, type ErrorBody } from '../api/errors';
import type { BoardIdentity } from './bootloader';
import type { FirmwarePart } from './firmware-check';
import { FlashError, type FlashErrorCode } from './flash-error';

/** The admin API as the station needs it. It acts with the user's own sign-in, so the log names who flashed. */
export class BenchApi {
  constructor(
    private readonly origin: string,
    private readonly token: string,
  ) {}

  firmware(id: string): Promise<Firmware> {
    return this.data(`firmwares/${encodeURIComponent(id)}`, 'fetch_manifest_failed', 'Loading the manifest');
  }

  parts(id: string, { parts }: Firmware['builds'][number]): Promise<FirmwarePart[]> {
    return Promise.all(
      parts.map(async ({ path, offset, sha256 }) => {
        const response = await this.call(
          `firmwares/${id}/parts/${sha256}`,
          'failed_firmware_download',
          'Downloading firmware',
        );
        return { name: path, offset, bytes: new Uint8Array(await response.arrayBuffer()) };
      }),
    );
  }

  async ownerOf(mac: string): Promise<string | undefined> {
    const path = `passports?search=${encodeURIComponent(`mac:"${mac}"`)}`;
    return (await this.data<{ items: Passport[] }>(path, 'write_failed', "Looking up the board's passport")).items[0]
      ?.device;
  }

  async saveBackup(bytes: Uint8Array<ArrayBuffer>, { mac, chip }: BoardIdentity): Promise<Firmware> {
    const device = await this.ownerOf(mac);
    const query = new URLSearchParams({ mac, chip, ...(device && { device }) });
    return this.data(`firmwares/backups?${query}`, 'write_failed', 'Saving the backup', bytes);
  }

  async stillUnderWay(report: Omit<FlashReport, 'result'> & { id: string }): Promise<void> {
    await this.data('flashes/under-way', 'write_failed', 'Logging the flash', JSON.stringify(report));
  }

  record(report: FlashReport & { id: string; check?: boolean; runChecks?: boolean }): Promise<FlashRecord> {
    return this.data('flashes', 'write_failed', 'Logging the flash', JSON.stringify(report));
  }

  private async data<T>(path: string, code: FlashErrorCode, action: string, body?: BodyInit): Promise<T> {
    return ((await (await this.call(path, code, action, body)).json()) as { data: T }).data;
  }

  private async call(path: string, code: FlashErrorCode, action: string, body?: BodyInit): Promise<Response> {
    const response = await fetch(`${this.origin}/adminapi/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${this.token}` },
      body,
    }).catch((error: unknown) => {
      throw new FlashError(code, `${action} failed.`, messageOf(error));
    });
    if (response.ok) return response;
    const { error } = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
    throw new FlashError(code, `${action} failed with status ${response.status}.`, error);
  }
}
