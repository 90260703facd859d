import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { BuildFailure } from 'esbuild';
import { readYaml } from '@shared/definitions/yaml/reading';
import type { Fields } from '@shared/entities/entity';
import { badRequest, messageOf } from '@shared/api/errors';
import { extensionOf, isScript } from '@shared/files/files';
import { CUSTOM_FOLDER } from '@shared/low-code/code-items';
import { pageAccess } from '@shared/low-code/page-routes';
import { definitionIn, literalValue, NOT_LITERAL, propertyName } from '@shared/source-code/literals';
import { parseSource } from '@shared/source-code/parse-source';
import { bundleOptions } from '../../../user-code/compiler';

const LOADED = new RegExp(`^${CUSTOM_FOLDER}/(object|api|page|task)s/[A-Za-z][\\w-]*\\.[jt]sx?$`);

/** Which kind of code Wirebench would load the file as, if any. */
const loadedKindOf = (path: string) => LOADED.exec(path)?.[1];

/** The properties of a file's definition that are written out as plain data. */
export function statedIn(text: string, path: string): Fields {
  return Object.fromEntries(
    definitionIn(parseSource(text, path)).properties.flatMap((property) => {
      const value = property.type === 'ObjectProperty' ? literalValue(property.value) : NOT_LITERAL;
      return value === NOT_LITERAL ? [] : [[propertyName(property), value]];
    }),
  );
}

/** A warning if the file would be open to everyone. It must have passed `checkText`. */
export function publicWarnings(path: string, text: string): string[] {
  const kind = loadedKindOf(path);
  if (!kind) return [];
  const stated = statedIn(text, path);
  const access = kind === 'page' ? pageAccess({ ...stated, route: String(stated.route) }) : stated.access;
  const what = kind === 'api' ? 'API' : kind;
  return access === 'public'
    ? [`This ${what} is public. Anyone who can reach Wirebench may use it, without signing in.`]
    : [];
}

/** Bundles it as a save would, to find imports that lead nowhere. The result is thrown away. */
async function checkImports(root: string, path: string, contents: string): Promise<void> {
  const folder = join(root, posix.dirname(path));
  const { build } = await import('esbuild');
  await build({
    ...bundleOptions(loadedKindOf(path) === 'page' ? 'page' : 'thread'),
    stdin: { contents, resolveDir: existsSync(folder) ? folder : root, loader: path.endsWith('.ts') ? 'ts' : 'tsx' },
    jsx: 'automatic',
  }).catch((error: Partial<BuildFailure>) => {
    const [first] = error.errors ?? [];
    throw first ? badRequest(`Line ${first.location?.line}: ${first.text}`) : error;
  });
}

/** Throws what is wrong with a file's text, as far as that shows without running any of it. */
export async function checkText(root: string, path: string, text: string): Promise<void> {
  const extension = extensionOf(path);
  if (isScript(path)) {
    const file = parseSource(text, path);
    if (!loadedKindOf(path)) return;
    definitionIn(file);
    await checkImports(root, path, text);
  } else if (extension === 'yaml' || extension === 'yml') {
    readYaml(text, { isFragment: true });
  } else if (extension === 'json') {
    try {
      JSON.parse(text.replace(/^\ufeff/, ''));
    } catch (error) {
      // The parser quotes the text around the fault, which may be part of a secret.
      throw badRequest(`Not valid JSON: ${messageOf(error).replace(/, (\.{3})?".*/s, '')}`);
    }
  }
}
