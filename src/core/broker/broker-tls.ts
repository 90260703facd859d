import { readFile } from 'node:fs/promises';
import { messageOf } from '@shared/api/errors';
import type { BoardTls } from '@shared/definitions/configuration';
import { certificatesIn, readCertificateFiles, type CertificateSource } from '../tls/certificates';
import type { OwnAuthority } from '../tls/own-authority';
import type { BrokerSettings } from './broker-settings';
import { lanAddresses, ownNames } from './lan-addresses';

const IN_SETTINGS = "in the broker's settings";

const hasFiles = ({ tlsCertificate, tlsKey }: BrokerSettings) => tlsCertificate !== '' || tlsKey !== '';

/** Where the built-in broker gets its certificate. Nothing while TLS is off. */
export function certificateSourceOf(
  settings: BrokerSettings,
  own: OwnAuthority,
  boardHost: () => string,
): CertificateSource | undefined {
  if (hasFiles(settings)) return () => readCertificateFiles(settings.tlsCertificate, settings.tlsKey);
  if (!settings.tlsOwn) return undefined;
  return () => own.serverCertificate('broker', [boardHost(), ...lanAddresses(), ...ownNames()]);
}

async function authorityIn(file: string, { onlyRoots = false } = {}): Promise<string> {
  const all = file ? certificatesIn(await readFile(file, 'utf8')) : [];
  const found = all.filter((each) => !onlyRoots || each.verify(each.publicKey));
  if (found.length > 0) return found.join('');
  if (file && !onlyRoots) throw new Error(`${file} holds no PEM certificate.`);
  throw new Error(`A board knows no authority by itself. Give the CA certificate file ${IN_SETTINGS}.`);
}

async function authorityOf(settings: BrokerSettings, own: OwnAuthority): Promise<string> {
  const { url, caCertificate, tlsAuthority, tlsCertificate, tlsOwn } = settings;
  if (url && new URL(url).protocol !== 'mqtts:')
    throw new Error(`The external broker's address does not start with mqtts://. Change it ${IN_SETTINGS}.`);
  if (url) return authorityIn(caCertificate);
  if (hasFiles(settings)) return authorityIn(tlsAuthority || tlsCertificate, { onlyRoots: !tlsAuthority });
  if (tlsOwn) return own.certificate();
  throw new Error(`The broker's TLS is off. Turn it on ${IN_SETTINGS}.`);
}

/** What firmware needs to reach the broker by TLS on this port, or why it cannot. */
export const boardTlsOf = (settings: BrokerSettings, own: OwnAuthority, port: number): Promise<BoardTls> =>
  authorityOf(settings, own).then(
    (authority) => ({ port, authority }),
    (error: unknown) => ({ problem: messageOf(error) }),
  );
