import { base64In } from '@shared/definitions/binary-files';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import { sha256Of } from '../../sha256';
import type { StoredSecrets } from '../../stored-secrets';
import type { Table } from '../../store/table';

export interface ContentRow {
  /** What stands for it in a definition's `files`. */
  id: string;
  content: string;
  /** Those that are written in it. */
  secrets: string[];
}

const PREFIX = 'linked-file:';

export const referenceTo = (content: string) => PREFIX + sha256Of(content);

/**
 * The last seen content of the files that linked definitions read, once for all that share it. It is what lets a
 * definition be built, backed up and put in a kit while its folder is away.
 */
export class LinkedFiles {
  constructor(
    private readonly table: Table<ContentRow>,
    private readonly secrets: StoredSecrets,
  ) {
    for (const row of table.values()) secrets.know(row.secrets);
  }

  /** For before the definitions that refer to them are stored. */
  async keep(files: { path: string; content: string; reference: string }[]): Promise<void> {
    const unknown = new Map(files.flatMap((file) => (this.table.get(file.reference) ? [] : [[file.reference, file]])));
    const put = Array.from(unknown, ([id, { path, content }]) => ({
      id,
      content,
      secrets: secretsOfDesign({ files: { [path]: content } }),
    }));
    for (const row of put) this.secrets.know(row.secrets);
    await this.table.commit(() => ({ put }));
  }

  dropAllBut(definitions: DeviceDefinition[]): Promise<void> {
    const used = new Set(definitions.flatMap(({ config }) => Object.values(config?.files ?? {})));
    return this.table.commit(() => ({ drop: [...this.table.values()].flatMap(({ id }) => (used.has(id) ? [] : id)) }));
  }

  /** With contents in place of references. The editor has no use for fonts and images, and would send them back. */
  filled<D extends DeviceDefinition>(definition: D, { onlyText = false } = {}): D {
    const { config } = definition;
    const entries = Object.entries(config?.files ?? {});
    if (!entries.some(([, given]) => given.startsWith(PREFIX))) return definition;
    const files = entries.flatMap(([path, given]) => {
      const content = given.startsWith(PREFIX) ? this.table.get(given)?.content : given;
      return content === undefined ? [] : [[path, onlyText && base64In(content) !== undefined ? given : content]];
    });
    return { ...definition, config: { ...config, files: Object.fromEntries(files) } };
  }
}
