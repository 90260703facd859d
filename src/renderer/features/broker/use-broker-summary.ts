import type { BrokerSummary } from '@shared/fleet/broker-status';
import { useApi } from '../../api/queries';

export const useBrokerSummary = () => useApi<BrokerSummary>('broker/summary', { refetchInterval: 5000 });
