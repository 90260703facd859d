import type { FlowField, FlowNode, Subject } from '@shared/code-flow/flow';
import type { DeviceView } from '@shared/fleet/device-state';
import type { Page } from '@shared/api/list-query';
import { itemPath } from '../../../api/client';
import { useApi } from '../../../api/queries';

const LISTS: Partial<Record<Subject, string>> = {
  device: 'devices?orderBy=name&itemsPerPage=200',
  object: 'objects?orderBy=name&all=1',
};

/** The devices, topics, actions or objects that a field may name. */
export function useSuggestions({ subject }: FlowField, { fields }: FlowNode): string[] | undefined {
  const named = (wanted: Subject) =>
    fields.find((field) => field.subject === wanted && field.spelling === 'string')?.value;
  const listed = useApi<Page<{ name: string }>>(subject && LISTS[subject]).data;
  const device = subject && !LISTS[subject] ? named('device') : undefined;
  const view = useApi<DeviceView>(device && device !== '+' ? `${itemPath('devices', device)}/state` : undefined).data;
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
