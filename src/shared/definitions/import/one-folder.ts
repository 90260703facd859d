import type { YamlFile } from '../yaml/reading';
import { namedIn } from './needs';
import { Places, readIncluded, type Files } from './places';
import { readSource } from './source';

/** For a caller who writes the files out: those from above the main one move into `_parent`, and the includes follow them. */
export function withinOneFolder({ yaml, files }: Files): Files {
  if (!Object.keys(files).some((path) => path.startsWith('../'))) return { yaml, files };
  const places = new Places({ yaml, files });
  const moved = (path: string) => path.replace(/^(\.\.\/)+/, (ups) => ups.replaceAll('..', '_parent'));
  const rewritten = (text: string, file: YamlFile | undefined, ownPath?: string) =>
    namedIn(places, file, ownPath)
      .includes.filter(({ path, folder }) => path.startsWith('../') || folder.startsWith('../'))
      .sort((a, b) => b.at.valueStart - a.at.valueStart)
      .reduce(
        (result, { path, folder, at }) =>
          result.slice(0, at.valueStart) + folder.replace(/[^/]+/g, '..') + moved(path) + result.slice(at.valueEnd),
        text,
      );
  const entries = Object.entries(files).map(([path, text]) => [
    moved(path),
    rewritten(text, readIncluded(files, path)?.file, path),
  ]);
  return { yaml: rewritten(yaml, readSource(yaml).file), files: Object.fromEntries(entries) };
}
