import { pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto';

/** Mosquitto's own default. Our passwords are at least 128 random bits, so more rounds would add nothing. */
const ROUNDS = 101;

/** A password as Mosquitto's password file has it. */
export function mosquittoHash(password: string | Buffer, salt = randomBytes(12)): string {
  const hash = pbkdf2Sync(password, salt, ROUNDS, 64, 'sha512');
  return `$7$${ROUNDS}$${salt.toString('base64')}$${hash.toString('base64')}`;
}

export function fitsHash(password: Buffer, hash: string): boolean {
  const salt = Buffer.from(hash.split('$')[3] ?? '', 'base64');
  const [given, stored] = [Buffer.from(mosquittoHash(password, salt)), Buffer.from(hash)];
  return given.length === stored.length && timingSafeEqual(given, stored);
}
