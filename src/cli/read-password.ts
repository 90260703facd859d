import { text } from 'node:stream/consumers';

export async function readPassword(): Promise<string> {
  if (process.stdin.isTTY) console.error('Type the password, then Enter and Ctrl+D (Ctrl+Z on Windows).');
  return (await text(process.stdin)).replace(/\r?\n$/, '');
}
