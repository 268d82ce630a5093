import { createHash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { Trouble } from '../../base/errors.ts';
import { MiB } from '../../base/units.ts';

const SHORTEST_PASSWORD = 10;
const LONGEST_PASSWORD = 1000;
/** N, r and p. A hash names its own, so these can be raised. */
const COST = [2 ** 15, 8, 3];

export const newSecret = (): string => randomBytes(32).toString('base64url');
export const newId = (): string => randomBytes(8).toString('hex');

/** Enough for a random secret, which cannot be guessed at any speed. */
export const digest = (secret: string): string => createHash('sha256').update(secret).digest('base64url');

function derive(password: string, salt: string, [N, r, p]: number[]): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 256 * MiB }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  if (password.length < SHORTEST_PASSWORD || password.length > LONGEST_PASSWORD)
    throw new Trouble(`a password needs ${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD} characters`);
  const salt = randomBytes(16).toString('base64url');
  return ['scrypt', COST.join(), salt, (await derive(password, salt, COST)).toString('base64url')].join('$');
}

/** Takes as long without a hash as with one, so that the time does not tell who has an account. */
export async function isPassword(password: string, hash: string | undefined): Promise<boolean> {
  const [, cost = COST.join(), salt = '', key = ''] = hash?.split('$') ?? [];
  const [derived, wanted] = [await derive(password, salt, cost.split(',').map(Number)), Buffer.from(key, 'base64url')];
  return wanted.length === derived.length && timingSafeEqual(derived, wanted);
}
