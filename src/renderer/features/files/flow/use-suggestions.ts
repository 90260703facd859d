import type { FlowField, FlowNode, Subject } from '@shared/files/flow/flow';
import { useApi } from '../../../api/queries';

/** The devices, topics, actions or objects that a field may name. */
export function useSuggestions({ subject }: FlowField, { fields }: FlowNode): string[] | undefined {
  const named = (wanted: Subject) =>
    fields.find((field) => field.subject === wanted && field.spelling === 'string')?.value;
  const isListed = subject === 'device' || subject === 'object';
  const listed = useApi(subject === 'device' ? 'GET devices' : 'GET objects', {
    query: { orderBy: 'name', itemsPerPage: 200, all: subject === 'object' },
    enabled: isListed,
  }).data;
  const device = subject && !isListed ? named('device') : undefined;
  const view = useApi('GET devices/:id/state', { params: { id: device || undefined }, enabled: device !== '+' }).data;
  const subsystems = view?.subsystems ?? [];
  switch (subject) {
    case undefined:
      return undefined;
    case 'endpoint':
      return ['#', ...subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => endpoint))];
    case 'subsystem':
      return subsystems.filter(({ actions }) => actions.length > 0).map(({ name }) => name);
    case 'action':
      return subsystems.find(({ name }) => name === named('subsystem'))?.actions.map(({ name }) => name) ?? [];
    default:
      return listed?.items.map(({ name }) => name) ?? [];
  }
}
