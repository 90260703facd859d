import { useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import { isChecking } from '@shared/checks/check';
import { api, itemPath } from '../../api/client';

export const checksPath = (definition: string) => `${itemPath('devicedefinitions', definition)}/checks`;

/** The latest run of a definition's checks on a twin, followed while it lasts. */
export const useCheckRun = (definition: string | undefined) =>
  useQuery({
    queryKey: [definition && apiUrl(checksPath(definition))],
    queryFn: () => api('GET devicedefinitions/:name/checks', { params: { name: definition! } }),
    enabled: definition !== undefined,
    refetchInterval: ({ state }) => (state.data && isChecking(state.data) ? 300 : false),
  }).data ?? undefined;
