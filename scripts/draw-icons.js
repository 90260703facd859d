// Draws the app's icons from the logo. Run it after changing the logo: CHROMIUM_PATH=/usr/bin/chromium node scripts/draw-icons.js
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const logo = readFileSync('src/renderer/ui/logo.svg', 'utf8');
/** The letter alone, in black: macOS uses only its outline. */
const glyph = logo
  .replace(/<rect.*?>/, '')
  .replaceAll('#fff', '#000')
  .replace('0 0 64 64', '6 6 52 52');

const ICONS = [
  { path: 'build/icon.png', size: 1024 },
  // Icons in the Dock leave a margin.
  { path: 'build/icon-mac.png', size: 1024, margin: 100 },
  { path: 'resources/icons/window.png', size: 256 },
  { path: 'resources/icons/tray.png', size: 32 },
  { path: 'resources/icons/trayTemplate.png', size: 18, picture: glyph },
  { path: 'resources/icons/trayTemplate@2x.png', size: 36, picture: glyph },
];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH });
const page = await browser.newPage();
for (const { path, size, margin = 0, picture = logo } of ICONS) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: ${margin}px } svg { display: block }</style>${picture}`);
  await page.screenshot({ path, omitBackground: true });
}
await browser.close();
