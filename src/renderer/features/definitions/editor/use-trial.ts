import { useEffect, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { sameValue } from '@shared/entities/description';
import type { CompileProblem } from '@shared/twins/twin';
import { api, itemPath } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { useCheckRun } from '../../checks';
import { simulate, useSimulation } from '../../twins';
import { useEditor, useEditorStore } from './editor-store';

export type Trial = ReturnType<typeof useTrial>;

/** Tries out the open definition, on a device that is made for the purpose. Each way saves it first. */
export function useTrial(save: () => Promise<boolean>) {
  const navigate = useNavigate();
  const name = useEditor(({ draft, revision }) => (revision === undefined ? undefined : draft.name));
  const path = name && `${itemPath('devicedefinitions', name)}/trial-device`;
  const device = useApi<{ name?: string }>(path).data?.name;
  const twin = useSimulation(device).data?.twin;
  const run = useCheckRun(name);
  // A device's page sends along what its own twin's build found.
  const sent = useLocation().state as { line?: number; problems?: CompileProblem[] } | null;
  const store = useEditorStore();
  useEffect(() => {
    if (sent?.line) store.getState().showLine(sent.line);
  }, [store, sent]);

  // A compiler's lines hold for the text that it saw, which was the saved one when they came.
  const found = (twin?.failure ?? run?.failure ?? sent)?.problems;
  const [yaml, savedYaml] = [useEditor(({ draft }) => draft.yaml), useEditor(({ saved }) => saved.yaml)];
  const [seen, setSeen] = useState({ found, yaml: savedYaml });
  if (!sameValue(seen.found, found)) setSeen({ found, yaml: savedYaml });

  async function start(engine: string): Promise<string | undefined> {
    if (!(await save())) return undefined;
    const made = await api.post<{ name: string }>(path!);
    await simulate(made.name, { engine, restart: true });
    await refresh(path!);
    return made.name;
  }

  return {
    live: device && twin ? { device, twin } : undefined,
    problems: seen.yaml === yaml ? seen.found : undefined,
    runFirmware: async () => void (await start('firmware')),
    async simulate() {
      const started = await start('virtual');
      if (started) await navigate(`/admin/devices/${started}`);
    },
  };
}
