import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import config from '../../electron.vite.config';

test("`npm run dev` passes API calls on to the core, and none of the page's source", () => {
  const isPassedOn = (address) => Object.keys(config.renderer.server.proxy).some((key) => RegExp(key).test(address));
  const sources = readdirSync('src/renderer', { recursive: true }).map((file) => `/${file.replaceAll('\\', '/')}`);
  expect(sources.flatMap((file) => [file, `${file}?t=1`]).filter(isPassedOn)).toEqual([]);
  expect(['/adminapi/v1/devices', '/api/v1/visit', '/api/v1/report.ts'].every(isPassedOn)).toBe(true);
});
