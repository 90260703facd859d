import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

const COST = 2 ** 15;

function derive(password: string, salt: string, cost: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Normalised, because keyboards on different systems encode the same accent differently.
    scrypt(password.normalize('NFKC'), salt, 32, { N: cost, maxmem: cost * 2048 }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return ['scrypt', COST, salt, (await derive(password, salt, COST)).toString('base64url')].join('$');
}

/** Without a hash it does the same work and fails, so that timing does not tell which users exist. */
export async function verifyPassword(password: string, hash = `scrypt$${COST}$$`): Promise<boolean> {
  const [, cost, salt = '', key = ''] = hash.split('$');
  const actual = await derive(password, salt, Number(cost));
  const expected = Buffer.from(key, 'base64url');
  return actual.length === expected.length && timingSafeEqual(actual, expected);
}
