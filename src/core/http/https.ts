import { AppError, messageOf } from '@shared/api/errors';
import { lanAddresses, ownNames } from '../broker/lan-addresses';
import { readCertificateFiles, type CertificateSource } from '../tls/certificates';
import type { OwnAuthority } from '../tls/own-authority';

/** Without files, the certificate is of this installation's own authority. */
export interface HttpsOptions {
  certificateFile?: string;
  keyFile?: string;
}

/** `names` are those by which it is reached, besides this computer's own. */
export function httpsCertificateSource(
  { certificateFile = '', keyFile = '' }: HttpsOptions,
  names: string[],
  own: OwnAuthority,
): CertificateSource {
  const load = () =>
    certificateFile || keyFile
      ? readCertificateFiles(certificateFile, keyFile)
      : own.serverCertificate('https', [...names, ...lanAddresses(), ...ownNames()]);
  return () =>
    load().catch((error: unknown) => {
      throw new AppError(409, 'cannot_listen', `HTTPS cannot start: ${messageOf(error)}`);
    });
}
