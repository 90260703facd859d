import { useEffect, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import { ENGINES } from '@shared/simulations/simulation';
import type { CompileProblem } from '@shared/twins/twin';
import { sameValue } from '@shared/values';
import { api, urlOf } from '../../../api/client';
import { refresh, useApi } from '../../../api/queries';
import { useCheckRun } from '../../checks';
import { simulate, useSimulation } from '../../simulations';
import { useEditor, useEditorStore } from './editor-store';

export type Trial = ReturnType<typeof useTrial>;

/** Tries out the open definition, on a device that is made for the purpose. Each way saves it first. */
export function useTrial(save: () => Promise<boolean>) {
  const navigate = useNavigate();
  const name = useEditor(({ draft, revision }) => (revision === undefined ? undefined : draft.name));
  const device = useApi('GET devicedefinitions/:name/trial-device', { params: { name } }).data?.name;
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

  async function start(engine: (typeof ENGINES)[number]): Promise<string | undefined> {
    if (!(await save())) return undefined;
    const made = await api('POST devicedefinitions/:name/trial-device', { params: { name: name! } });
    await simulate(made.name, { engine, restart: true });
    await refresh(urlOf('GET devicedefinitions/:name/trial-device', { params: { name: name! } }));
    return made.name;
  }

  return {
    live: device && twin ? { device, twin } : undefined,
    problems: seen.yaml === yaml ? seen.found : undefined,
    runFirmware: async () => void (await start('firmware')),
    async simulate() {
      const started = await start('virtual');
      if (started) await navigate(devicePath(started));
    },
  };
}
