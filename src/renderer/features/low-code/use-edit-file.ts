import { IconFileCode } from '@tabler/icons-react';
import type { CodeItem } from '@shared/low-code/code-items';
import type { Action } from '../../data-view/data-view-options';
import { useUrlParams } from '../../ui/url-params';

export function useEditFile(kind: 'Object' | 'API' | 'Page' | 'Task'): Action<CodeItem> {
  const [, change] = useUrlParams();
  return { label: `Edit ${kind} file`, icon: IconFileCode, run: ({ path }) => change({ editFile: path }) };
}

/** A click on a row opens its form, unless the file has an error, which only its editor can show and mend. */
export function useOpenItem(): (item: CodeItem) => void {
  const [, change] = useUrlParams();
  return ({ id, problem }) => change(problem ? { editFile: problem.path } : { item: id });
}
