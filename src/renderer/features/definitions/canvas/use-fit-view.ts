import { useReactFlow } from 'reactflow';

export const FIT = { padding: 0.06, maxZoom: 1.1 };

/** Brings every part into view, once the change that was just made is drawn. */
export function useFitView(): () => void {
  const { fitView } = useReactFlow();
  return () => void setTimeout(() => fitView(FIT), 50);
}
