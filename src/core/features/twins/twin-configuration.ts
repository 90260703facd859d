import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Configuration } from '@shared/devices/configuration';

/** The board's own configuration, which stays whole so that its lines keep their numbers. */
export const BOARD_FILE = 'wirebench-board.yaml';

const COMPONENT = 'wirebench_twin';
const COMPONENTS_FOLDER = 'wirebench-components';

/** Our ESPHome component, as files of a configuration. Python cannot read it from inside a packaged app. */
export async function readComponent(appFolder: string): Promise<Record<string, string>> {
  const folder = join(appFolder, 'resources', 'twin', COMPONENT);
  const names = (await readdir(folder)).filter((name) => /\.(py|h|cpp)$/.test(name)).sort();
  const read = async (name: string) => [
    `${COMPONENTS_FOLDER}/${COMPONENT}/${name}`,
    await readFile(join(folder, name), 'utf8'),
  ];
  return Object.fromEntries(await Promise.all(names.map(read)));
}

/** What `esphome compile` turns into a twin, or, with a port, what `esphome upload` sends to one. */
export function twinConfiguration(
  board: Configuration,
  component: Record<string, string>,
  uploadPort?: number,
): Configuration {
  const yaml = [
    `packages: [!include ${BOARD_FILE}]`,
    `external_components: [{source: {type: local, path: ${COMPONENTS_FOLDER}}}]`,
    `${COMPONENT}: {${uploadPort ? `upload_port: ${uploadPort}` : ''}}`,
    '',
  ].join('\n');
  return { ...board, yaml, files: { ...board.files, ...component, [BOARD_FILE]: board.yaml } };
}
