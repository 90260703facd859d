import type { Configuration } from '@shared/definitions/configuration';
import { secretsIn } from '@shared/definitions/secrets';
import type { Device } from '@shared/entities/device';
import type { BrokerAddress } from '@shared/broker/broker-status';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import type { Redactor } from '@shared/secrets/redactor';
import { stampedIn } from '@shared/firmware/stamp/shared-image';
import type { BoardNetwork } from '@shared/firmware/stamp/stamp';
import { sameValue } from '@shared/values';
import { sha256Of } from '../../../sha256';

/** A configuration that was handed out, kept so that a device that runs it can be compared with its definition later. */
export interface Issued {
  version: string;
  /** Of its definition. */
  revision?: number;
  yaml: string;
  /** A digest for each secret and included file. */
  digests: Record<string, string>;
  broker?: BrokerAddress;
  /** For an update to fall back to, and what this one itself was stamped to fall back to. */
  network?: BoardNetwork;
  fallback?: BoardNetwork;
}

export interface IssuedRecord {
  id: string;
  /** Oldest first. */
  issued: Issued[];
  /** For a board that was running before it came: the version of its files then, and the board's own date of compiling. */
  assumed?: { version: string; compiled?: string };
  /** What its board used when a kit was made, as far as the computer that made it knew. */
  told?: { network: BoardNetwork; at: number };
}

export function asIssued(device: Device, configuration: Configuration, broker: BrokerAddress): Issued {
  const { version, yaml, secrets, files, brokerHost } = configuration;
  const parts = { ...secretsIn(secrets), ...files };
  const digestOf = (value: unknown) =>
    sha256Of(`${device.created}${typeof value === 'string' ? value : JSON.stringify(value)}`).slice(0, 12);
  return {
    version,
    yaml,
    digests: Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, digestOf(value)])),
    // A definition that names a broker of its own is not ours to warn about.
    broker: brokerHost === broker.host ? broker : undefined,
    network: stampedIn(configuration).network,
  };
}

/** Both texts with their secrets masked, and the names of what else differs. */
export function compareIssued(
  running: Issued | undefined,
  current: Issued,
  { files }: Configuration,
  redactor: Redactor,
) {
  const names = running ? Object.keys({ ...running.digests, ...current.digests }) : [];
  const otherChanges = names.filter((name) => running?.digests[name] !== current.digests[name]);
  const inlineSecrets = ({ yaml }: Issued) => secretsOfDesign({ yaml, files });
  const shown = (issued: Issued) => redactor.with(inlineSecrets(issued)).text(issued.yaml);
  if (running && !sameValue(inlineSecrets(running), inlineSecrets(current)))
    otherChanges.push('a password in the YAML');
  return { runningYaml: running && shown(running), currentYaml: shown(current), otherChanges };
}
