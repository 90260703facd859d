import { createPrivateKey, createPublicKey, generateKeyPairSync, randomBytes, X509Certificate } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { QueuePerKey } from '../queue-per-key';
import { readIfPresent, replaceFile } from '../store/durable-files';

const DAY_MS = 24 * 3600_000;
/** Boards have the authority compiled in. It starts early, for a computer whose clock was wrong when it was made. */
const AUTHORITY_SPAN = { notBefore: new Date('2020-01-01'), notAfter: new Date('2099-12-31') };
/** Apple's systems refuse a server's certificate that lasts more than 825 days. */
const SERVER_DAYS = 800;
const RENEW_DAYS_BEFORE = 60;
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** In PEM form. */
export interface KeyedCertificate {
  cert: string;
  key: string;
}

const newKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

async function loadX509() {
  await import('reflect-metadata');
  return import('@peculiar/x509');
}

const signingKeyOf = (key: string) =>
  crypto.subtle.importKey('pkcs8', createPrivateKey(key).export({ type: 'pkcs8', format: 'der' }), ALGORITHM, false, [
    'sign',
  ]);

const publicKeyOf = (key: string) => createPublicKey(key).export({ type: 'spki', format: 'der' });

async function newAuthority(): Promise<KeyedCertificate> {
  const x509 = await loadX509();
  const key = newKey();
  const name = `CN=Wirebench authority ${randomBytes(4).toString('hex')}`;
  const made = await x509.X509CertificateGenerator.create({
    ...AUTHORITY_SPAN,
    subject: name,
    issuer: name,
    publicKey: publicKeyOf(key),
    signingKey: await signingKeyOf(key),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(publicKeyOf(key)),
    ],
  });
  return { cert: `${made.toString('pem')}\n`, key };
}

async function issue(authority: KeyedCertificate, key: string, hosts: string[]): Promise<KeyedCertificate> {
  const x509 = await loadX509();
  const made = await x509.X509CertificateGenerator.create({
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + SERVER_DAYS * DAY_MS),
    subject: 'CN=Wirebench',
    issuer: new x509.X509Certificate(authority.cert).subjectName,
    publicKey: publicKeyOf(key),
    signingKey: await signingKeyOf(authority.key),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.SubjectAlternativeNameExtension(
        hosts.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }) as const),
      ),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(publicKeyOf(authority.key)),
    ],
  });
  return { cert: `${made.toString('pem')}\n`, key };
}

function stillServes({ cert }: KeyedCertificate, authority: KeyedCertificate, hosts: string[]): boolean {
  const parsed = new X509Certificate(cert);
  return (
    parsed.verify(createPublicKey(authority.key)) &&
    Date.parse(parsed.validFrom) < Date.now() &&
    Date.parse(parsed.validTo) > Date.now() + RENEW_DAYS_BEFORE * DAY_MS &&
    hosts.every((host) => (isIP(host) ? parsed.checkIP(host) : parsed.checkHost(host)))
  );
}

/** This installation's certificate authority, under `tls/` in the data folder. It is made when it is first needed. */
export class OwnAuthority {
  private readonly turns = new QueuePerKey();
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'tls');
  }

  /** What a client is given to trust. */
  async certificate(): Promise<string> {
    return (await this.authority()).cert;
  }

  /** It is issued anew when a host is missing from it or its end nears. Its key stays, so a client may remember that. */
  serverCertificate(server: 'https' | 'broker', hosts: string[]): Promise<KeyedCertificate> {
    return this.turns.add(server, async () => {
      const [authority, held] = [await this.authority(), await this.read(server)];
      const named = [...new Set(['localhost', '127.0.0.1', ...hosts.map((host) => host.toLowerCase())])].filter(
        (host) => isIP(host) || /^[a-z\d][\w.-]*$/.test(host),
      );
      if (held && stillServes(held, authority, named)) return held;
      return this.write(server, await issue(authority, held?.key ?? newKey(), named));
    });
  }

  private authority(): Promise<KeyedCertificate> {
    return this.turns.add('authority', async () => {
      const held = await this.read('authority');
      return held ?? this.write('authority', await newAuthority());
    });
  }

  private async read(name: string): Promise<KeyedCertificate | undefined> {
    const [cert, key] = await Promise.all(
      ['crt', 'key'].map((end) => readIfPresent(join(this.folder, `${name}.${end}`))),
    );
    if (cert && !key) throw new Error(`${name}.key is missing from ${this.folder}. Restore it, or delete ${name}.crt`);
    return cert && key && { cert: cert.toString(), key: key.toString() };
  }

  /** The certificate comes last, so a crash between the two leaves nothing that counts. */
  private async write(name: string, made: KeyedCertificate): Promise<KeyedCertificate> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await replaceFile(join(this.folder, `${name}.key`), made.key, { mode: 0o600 });
    await replaceFile(join(this.folder, `${name}.crt`), made.cert);
    return made;
  }
}
