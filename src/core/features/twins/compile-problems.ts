import type { Configuration } from '@shared/definitions/configuration';
import { sourceLineOf } from '@shared/twins/source-line';
import type { CompileProblem } from '@shared/twins/twin';
import { BOARD_FILE } from '../esphome';

const COMPILER_ERROR = /^(.+?):(\d+):\d+: (?:fatal )?error: (.+)$/;
const SHOWN = 20;

const hintFor = (message: string) =>
  /wirebench_twin::(?!Pin)/.test(message) ? " A twin has a stand-in here, which lacks the driver's own functions." : '';

/** The compiler's errors, each at its line of `source`, the definition's own YAML, or of a file that it includes. */
export function compileProblems(log: string[], { yaml, files }: Configuration, source: string): CompileProblem[] {
  const problems = [...new Set(log)].flatMap((text) => {
    const [, path = '', line, said] = COMPILER_ERROR.exec(text) ?? [];
    if (!said) return [];
    const message = said + hintFor(said);
    const isAt = (name: string) => `/${path}`.endsWith(`/${name}`);
    if (isAt(BOARD_FILE)) return { message, line: sourceLineOf(yaml, Number(line), source) };
    const file = Object.keys(files).find(isAt);
    return file ? { message, line: Number(line), file } : { message };
  });
  return problems.slice(0, SHOWN);
}
