import { useReactFlow } from 'reactflow';
import { nodesToFit } from '../rules/rule-layout';

export const FIT = { padding: 0.06, maxZoom: 1.1 };

/** Brings every part into view, once the change that was just made is drawn. */
export function useFitView(): () => void {
  const { fitView, getNodes } = useReactFlow();
  return () => void setTimeout(() => fitView({ ...FIT, nodes: nodesToFit(getNodes()) }), 50);
}
