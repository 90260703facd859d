import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { mayRunForeignCode } from '@shared/definitions/import/needs';
import type { EsphomeProblem } from '@shared/esphome/esphome-status';
import { api } from '../../../api/client';
import { useEditor } from './editor-store';

export type EsphomeCheck = ReturnType<typeof useEsphomeCheck>;

const NONE: EsphomeProblem[] = [];

/** Asks the installed ESPHome about the draft, once typing pauses and the editor's own checks pass. */
export function useEsphomeCheck() {
  const draft = useEditor((state) => state.draft);
  const hasErrors = useEditor(({ problems }) => problems.some(({ severity }) => severity === 'error'));
  const [isAllowed, setAllowed] = useState(false);
  const needsConsent = useEditor(({ design, linked }) => !linked && mayRunForeignCode(design)) && !isAllowed;
  const body = useMemo(
    () =>
      JSON.stringify({
        ...draft,
        checks: undefined,
        config: {
          ...draft.config,
          components: draft.config.components.map((part) => ({ ...part, position: undefined })),
        },
      }),
    [draft],
  );
  const [debounced] = useDebouncedValue(body, 700);
  const query = useQuery({
    queryKey: ['studio/check', debounced],
    queryFn: ({ signal }) => api('POST studio/check', { body: JSON.parse(debounced), signal }),
    enabled: debounced === body && !hasErrors && !needsConsent,
    gcTime: 0,
  });

  const answer = debounced === body && !hasErrors ? query.data : undefined;
  const waiting = hasErrors ? 'blocked' : needsConsent ? 'consent' : query.error ? 'failed' : 'checking';
  const status = !answer
    ? waiting
    : !answer.available
      ? 'missing'
      : answer.problems.length > 0
        ? 'refused'
        : 'accepted';
  return { status, error: query.error, problems: answer?.problems ?? NONE, allow: () => setAllowed(true) } as const;
}
