import { IconBellPlus } from '@tabler/icons-react';
import { useNavigate } from 'react-router';
import type { SubsystemMonitor } from '@shared/definitions/subsystem';
import { useCan } from '../../api/use-can';
import { IconButton } from '../../ui/icon-button';

/** Opens the form for a new rule on this reading of this device. */
export function AlertMe({ device, monitor }: { device: string; monitor: SubsystemMonitor }) {
  const navigate = useNavigate();
  const { endpoint, field = '', reading } = monitor;
  if (!useCan('admin') || (reading.kind === 'text' && reading.secret)) return null;
  const add = reading.kind === 'number' || reading.kind === 'json' ? 'limit' : 'equal';
  const path = `/admin/fleet/alerts/rules?${new URLSearchParams({ add, device, endpoint, field })}`;
  return <IconButton label="Alert me" icon={IconBellPlus} size="xs" flex="none" onClick={() => navigate(path)} />;
}
