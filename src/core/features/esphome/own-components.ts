import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Places } from '@shared/definitions/import/places';
import { readSource } from '@shared/definitions/import/source';
import { Nest, patchYaml } from '@shared/definitions/yaml/patching';
import { isRecord } from '@shared/definitions/yaml/reading';
import type { Params } from '@shared/definitions/part';
import { toNode, writeNode } from '@shared/definitions/yaml/writing';
import type { Project } from './project';

/** The board's own configuration, which stays whole so that its lines keep their numbers. */
export const BOARD_FILE = 'wirebench-board.yaml';
const COMPONENTS_FOLDER = 'wirebench-components';
const SOURCES = [{ source: { type: 'local', path: COMPONENTS_FOLDER } }];

/** Our ESPHome components, in `resources/esphome`. */
export class OwnComponents {
  private readonly files = new Map<string, Promise<Record<string, string>>>();

  constructor(private readonly appFolder: string) {}

  /** The board's configuration as a package of one that has these sections. Those named `wirebench_…` bring their component. */
  async around<Board extends Project>(board: Board, sections: Params): Promise<Board> {
    const places = new Places(board);
    // ESPHome joins two lists, but lets a list replace a lone entry.
    const lone = places.at('external_components').filter(({ value }) => isRecord(value));
    const listed = places.edited(lone.map((place) => [place, new Nest([0])]));
    const files = { ...listed.files, [BOARD_FILE]: listed.yaml };
    const own = writeNode(toNode({ external_components: SOURCES, ...sections }));
    return {
      ...board,
      yaml: `packages: [!include ${BOARD_FILE}]\n${own}`,
      files: { ...files, ...(await this.filesFor(sections)) },
    };
  }

  /** The same with the sections at the end of the board's own file, where that is plain enough to take them. */
  async within<Board extends Project>(board: Board, sections: Params): Promise<Board> {
    const { config, file } = readSource(board.yaml);
    if (['<<', 'external_components', 'packages'].some((key) => key in config)) return this.around(board, sections);
    const yaml = patchYaml(file, { external_components: SOURCES, ...sections });
    return { ...board, yaml, files: { ...board.files, ...(await this.filesFor(sections)) } };
  }

  private async filesFor(sections: Params): Promise<Record<string, string>> {
    const components = Object.keys(sections).filter((name) => name.startsWith('wirebench_'));
    for (const component of components) if (!this.files.has(component)) this.files.set(component, this.read(component));
    return Object.assign({}, ...(await Promise.all(components.map((component) => this.files.get(component)))));
  }

  /** As files of the configuration, since Python cannot read them from inside a packaged app. */
  private async read(component: string): Promise<Record<string, string>> {
    const folder = join(this.appFolder, 'resources', 'esphome', component);
    const names = (await readdir(folder)).filter((name) => /\.(py|h|cpp)$/.test(name)).sort();
    const read = async (name: string) => [
      `${COMPONENTS_FOLDER}/${component}/${name}`,
      await readFile(join(folder, name), 'utf8'),
    ];
    return Object.fromEntries(await Promise.all(names.map(read)));
  }
}
