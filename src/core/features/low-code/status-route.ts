import type { FeatureContext } from '../../feature';
import { CodeFolder, type CodeFile } from './code-folder';
import { CodeSource } from './code-source';

/** What the editor shows of a file: whether it runs, what is wrong with it, and what it has logged. */
export function addStatusRoute(
  context: FeatureContext,
  kinds: { folder: Pick<CodeFolder, 'files'>; source: CodeSource }[],
): void {
  context.route('GET codestatus', ({ query: { path } }) => {
    const all = kinds.flatMap(({ folder }): CodeFile[] => [...folder.files.values()]);
    const own = all.find((file) => file.path === path);
    const problem = own?.problem ?? all.find((file) => file.problem?.path === path)?.problem;
    const [warning] = kinds.flatMap(({ folder, source }) =>
      [...folder.files.values()].flatMap((file) =>
        file === own || file.ignored === path ? source.itemOf(file).warning : [],
      ),
    );
    return {
      isLoaded: own !== undefined,
      running: own?.context !== undefined,
      problem,
      warning,
      logs: own?.logs ?? [],
    };
  });
}
