import { messageOf } from '@shared/api/errors';
import type { Configuration } from '@shared/definitions/configuration';
import { updateTargetIn } from '@shared/firmware/stamp/shared-image';
import { resolveHost } from '../../../network/mdns';
import type { DevicesFeature } from '../../devices';
import type { Esphome } from '../../esphome';
import type { RunningJob } from '../../jobs';
import { sendUpdate } from './ota-client';

export interface UploadData {
  address?: string;
  /** The device has taken some of the image. */
  hasBegun?: boolean;
  /** Set by a rollout: for how long a device that does not answer is tried again. */
  patienceSeconds?: number;
}

type UploadJob = Pick<RunningJob<UploadData>, 'job' | 'signal' | 'actor' | 'progress' | 'log'>;

/** The configuration has the password, and the port unless that is given. */
export type Load = () => Promise<{ configuration: Configuration; image: Buffer; isStamped: boolean; port?: number }>;

/** Sends one image, by our own client or by ESPHome's. Throws the cause. */
export async function upload(
  { devices, esphome }: { devices: DevicesFeature; esphome: Esphome },
  run: UploadJob,
  load: Load,
): Promise<void> {
  const address = run.job.data.address!;
  const step = `Sending to ${address}`;
  run.progress(step);
  function onProgress(percent: number): void {
    run.job.data.hasBegun = true;
    run.progress(step, Math.floor(percent));
  }
  const { configuration, image, isStamped, port } = await load();
  const target = updateTargetIn(devices.configurationOf(run.job.device!));
  // ESPHome also encrypts, and finds a `.local` name where the system cannot.
  // Our own client starts at once, which a board that keeps restarting needs. A remote package may hide the password.
  const isUrgent = run.job.data.patienceSeconds !== undefined && (target.password !== '' || run.job.simulated);
  const mayAskEsphome = !isStamped && !isUrgent && devices.isTrusted(run.job.device!, run.actor);
  if (!target.isEncrypted && !(mayAskEsphome && (await esphome.describeLocal().catch(() => undefined)))) {
    run.log(`Sending ${image.length} bytes to ${address}:${port ?? target.port}`);
    return sendUpdate({
      ...target,
      host: await resolveHost(address, run.signal),
      port: port ?? target.port,
      image,
      signal: run.signal,
      onProgress,
    }).catch((error: unknown) => {
      run.signal.throwIfAborted();
      throw new Error(`The upload to ${address} failed. ${messageOf(error)}`);
    });
  }
  await devices.requireTrust(run.job.device!, run.actor);
  let cause = 'The log has the cause.';
  const onLine = (line: string) => {
    const percent = /^Uploading: \[.*\] (\d+)%/.exec(line)?.[1];
    if (percent) onProgress(Number(percent));
    if (line.startsWith('ERROR')) cause = line.slice('ERROR '.length, 500);
    if (line) run.log(line);
  };
  const request = { device: run.job.device!, configuration, signal: run.signal, onLine };
  if (!(await esphome.upload(request, address, image))) throw new Error(`The upload to ${address} failed. ${cause}`);
}
