import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:tls';
import type { Logger } from 'pino';
import { messageOf } from '@shared/api/errors';
import { sha256Of } from '../sha256';
import type { KeyedCertificate } from './own-authority';

const RELOAD_MS = 10 * 60_000;

export type CertificateSource = () => Promise<KeyedCertificate>;

/** The certificates of a PEM text, and nothing else: such a file may hold the private key too. */
export const certificatesIn = (text: string) =>
  (text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []).map(
    (each) => new X509Certificate(each),
  );

/** The SHA-256 of the public key, which outlasts a renewal of the certificate. */
export function keyFingerprintOf(certificate: string): string {
  const key = new X509Certificate(certificate).publicKey.export({ type: 'spki', format: 'der' });
  return sha256Of(key).replace(/.{8}(?!$)/g, '$& ');
}

export async function readCertificateFiles(certificateFile: string, keyFile: string): Promise<KeyedCertificate> {
  if (!certificateFile || !keyFile) throw new Error('it needs both a certificate and its private key');
  const files = { cert: await readFile(certificateFile, 'utf8'), key: await readFile(keyFile, 'utf8') };
  try {
    if (!new X509Certificate(files.cert).checkPrivateKey(createPrivateKey(files.key)))
      throw new Error('they do not match');
  } catch (error) {
    const pair = `${certificateFile} and ${keyFile}`;
    throw new Error(`${pair} are not a PEM certificate and its key (${messageOf(error)})`, { cause: error });
  }
  return files;
}

/** A server that runs for years takes up a renewed certificate by itself. Open connections are left alone. */
export function keepCertificateFresh(server: Server, source: CertificateSource, log: Logger): void {
  const reload = () =>
    source()
      .then((fresh) => server.setSecureContext(fresh))
      .catch((err: unknown) => log.warn({ err }, 'The certificate could not be renewed, and the old one stays'));
  const timer = setInterval(reload, RELOAD_MS).unref();
  server.once('close', () => clearInterval(timer));
}
