import { requestOf } from '../api/address';
import type { AnswerOf, BodyOf, CallOf, RouteKey } from '../api/route-types';
import type { Firmware } from '../entities/firmware';
import type { FlashRecord, FlashReport } from '../entities/flash';
import { messageOf, type ErrorBody } from '../api/errors';
import type { Build } from '../firmware/build';
import type { SendReport } from '../jobs/report';
import type { BoardIdentity } from './bootloader';
import type { FirmwarePart } from './firmware-check';
import { FlashError, type FlashErrorCode } from './flash-error';

type Call<K extends RouteKey> = CallOf<K> & { keepalive?: boolean };

/** The admin API as the station needs it. It acts with the user's own sign-in, so the log names who flashed. */
export class BenchApi {
  constructor(
    private readonly origin: string,
    private readonly token: string,
  ) {}

  firmware(id: string): Promise<Firmware> {
    return this.data('GET firmwares/:id', { params: { id } }, 'fetch_manifest_failed', 'Loading the manifest');
  }

  parts(id: string, { parts }: Firmware['builds'][number]): Promise<FirmwarePart[]> {
    return Promise.all(
      parts.map(async ({ path, offset, sha256 }) => {
        const response = await this.call(
          'GET firmwares/:id/parts/:hash',
          { params: { id, hash: sha256 } },
          'failed_firmware_download',
          'Downloading firmware',
        );
        return { name: path, offset, bytes: new Uint8Array(await response.arrayBuffer()) };
      }),
    );
  }

  async ownerOf(mac: string): Promise<string | undefined> {
    const query = { search: `mac:"${mac}"` };
    const { items } = await this.data('GET passports', { query }, 'write_failed', "Looking up the board's passport");
    return items[0]?.device;
  }

  async saveBackup(bytes: Uint8Array<ArrayBuffer>, { mac, chip }: BoardIdentity): Promise<Firmware> {
    const device = await this.ownerOf(mac);
    const call = { query: { mac, chip, device }, body: bytes };
    return this.data('POST firmwares/backups', call, 'write_failed', 'Saving the backup');
  }

  async deviceFor(body: BodyOf<'POST flashes/new-board'>): Promise<string> {
    return (await this.data('POST flashes/new-board', { body }, 'write_failed', 'Naming the board')).device;
  }

  startBuild(id: string): Promise<Build> {
    return this.data('POST devices/:id/build', { params: { id } }, 'failed_firmware_download', 'Building');
  }

  build(id: string): Promise<Build> {
    return this.data('GET builds/:id', { params: { id } }, 'failed_firmware_download', 'Building');
  }

  readonly sendReport: SendReport = (body) =>
    // A page that closes sends its last report as it goes.
    this.data('POST jobs/reports', { body, keepalive: body.state === 'interrupted' }, 'write_failed', 'Reporting');

  record(report: FlashReport & { id: string; check?: boolean; runChecks?: boolean }): Promise<FlashRecord> {
    return this.data('POST flashes', { body: report }, 'write_failed', 'Logging the flash');
  }

  private async data<K extends RouteKey>(key: K, call: Call<K>, code: FlashErrorCode, action: string) {
    return ((await (await this.call(key, call, code, action)).json()) as { data: AnswerOf<K> }).data;
  }

  private async call<K extends RouteKey>(key: K, call: Call<K>, code: FlashErrorCode, action: string) {
    const { method, address, body } = requestOf(key, call);
    const response = await fetch(this.origin + address, {
      method,
      headers: { authorization: `Bearer ${this.token}` },
      body,
      keepalive: call.keepalive,
    }).catch((error: unknown) => {
      throw new FlashError(code, `${action} failed.`, messageOf(error));
    });
    if (response.ok) return response;
    const { error } = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
    throw new FlashError(code, `${action} failed with status ${response.status}.`, error);
  }
}
