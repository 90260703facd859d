import { useApi } from '../../api/queries';

export const useBrokerSummary = () => useApi('GET broker/summary', { refetchInterval: 5000 });
