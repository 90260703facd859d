import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Configuration } from '@shared/definitions/configuration';
import { secretsIn, type SecretValue } from '@shared/definitions/secrets';
import { messageOf } from '@shared/api/errors';
import { MAX_FLASH_SIZE } from '@shared/flasher/protocol';
import { unlessAborted } from '@shared/waiting';
import { readUpTo } from '../../http/request-body';
import { artifactNames, keepTail, type Artifacts, type BackEnd, type Job } from './back-end';
import { failedBuild, unavailable } from './build-error';
import { builderAddress, BuilderSocket, unreachable } from './builder-socket';
import type { EsphomeSettings } from './settings';

const createdSchema = z.object({ configuration: z.string() });
const jobSchema = z.object({ job_id: z.string() });
const outcomeSchema = z.object({ status: z.string(), exit_code: z.number().nullish(), error: z.string().nullish() });
const tokenSchema = z.object({ token: z.string() });

/** A Device Builder on another computer. Its files and secrets get a prefix, so that its own are never replaced. */
export class RemoteBuilder implements BackEnd {
  constructor(private readonly settings: EsphomeSettings) {}

  describe() {
    return this.connected(async ({ esphomeVersion }) => ({
      version: esphomeVersion,
      location: this.settings.builderUrl,
    }));
  }

  async save(device: string, configuration: Configuration): Promise<void> {
    await this.connected((builder) => store(builder, device, configuration));
  }

  compile({ device, configuration, signal, onLine }: Job): Promise<Artifacts> {
    return this.connected(async (builder) => {
      const file = await unlessAborted(store(builder, device, configuration), signal);
      const { job_id } = jobSchema.parse(await builder.call('firmware/compile', { configuration: file }));
      const log = keepTail(onLine);
      const following = builder.follow(job_id, (text) => log.onLine(plainLine(text)));
      const outcome = outcomeSchema.parse(
        await unlessAborted(following, signal).catch(async (error: unknown) => {
          if (signal.aborted) await builder.call('firmware/cancel', { job_id }).catch(() => {});
          throw error;
        }),
      );
      if (outcome.status !== 'completed') {
        if (outcome.error) log.onLine(outcome.error);
        throw failedBuild(outcome.exit_code || 1, log.lines);
      }
      const download = async (name: string) => {
        const { token } = tokenSchema.parse(
          await builder.call('firmware/download_token', { configuration: file, file: name }),
        );
        return this.download(token, signal);
      };
      const { factory, ota } = artifactNames(configuration);
      return { esphomeVersion: builder.esphomeVersion, factory: await download(factory), ota: await download(ota) };
    });
  }

  private async download(token: string, signal: AbortSignal): Promise<Buffer> {
    const { builderUrl } = this.settings;
    try {
      const url = builderAddress(builderUrl, `api/firmware/download?token=${encodeURIComponent(token)}`);
      const response = await fetch(url, { signal, redirect: 'error' });
      if (!response.ok) throw new Error(`Downloading firmware failed with status ${response.status}.`);
      return await readUpTo(Readable.fromWeb(response.body as ReadableStream), MAX_FLASH_SIZE, 'A firmware image');
    } catch (error) {
      throw unreachable(builderUrl, messageOf(error));
    }
  }

  private async connected<T>(work: (builder: BuilderSocket) => Promise<T>): Promise<T> {
    const builder = await BuilderSocket.open(this.settings);
    return work(builder).finally(() => builder.close());
  }
}

/** The builder has ESPHome spell its colour codes out as text. */
const plainLine = (text: string) => stripVTControlCharacters(text.replaceAll('\\033[', '\x1b[')).trimEnd();

/** The builder stores only plain text, in which ESPHome would expand a `$`. Any other secret goes into the YAML. */
const fitsSecretStore = (value: SecretValue) => typeof value === 'string' && !value.includes('$');

/** Gives the name of the configuration's file on the builder. */
async function store(builder: BuilderSocket, device: string, { yaml, secrets, files }: Configuration): Promise<string> {
  const [included] = Object.keys(files);
  if (included) {
    const hint = 'A Device Builder is sent the YAML and its secrets only. Build this device with a local ESPHome.';
    throw unavailable(`This configuration includes the file ${included}.`, hint);
  }
  const remoteKey = (key: string) => `wirebench_${device}_${key.replace(/\W/g, '_')}`;
  const written = new Map<string, string>();
  for (const [key, value] of Object.entries(secretsIn(secrets))) {
    if (fitsSecretStore(value)) await builder.call('config/set_secret', { key: remoteKey(key), value });
    written.set(key, fitsSecretStore(value) ? `!secret ${remoteKey(key)}` : `!literal ${JSON.stringify(value)}`);
  }
  const content = yaml.replace(/!secret +(['"]?)([\w.-]+)\1/g, (tag, _quote, key: string) => written.get(key) ?? tag);
  const request = { name: `wb-${device}`, file_content: content, overwrite: true };
  return createdSchema.parse(await builder.call('devices/create', request)).configuration;
}
