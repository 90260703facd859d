import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useEffect, useEffectEvent } from 'react';
import { Panel, useReactFlow, useStore, useStoreApi, type Node } from 'reactflow';
import { FIT } from '../canvas/use-fit-view';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { startRule } from './rule-commands';
import { focused } from './rule-focus';
import { RULE_NODE, type RuleData } from './rule-layout';

/** Below this a rule's words cannot be read. */
const LEGIBLE_ZOOM = 0.7;
const MARGIN = 48;

/** Over the canvas: goes to the wiring or to the rules, and starts a rule. It also keeps the rule being edited in view. */
export function RuleBar({ nodes, readOnly }: { nodes: Node[]; readOnly: boolean }) {
  const store = useEditorStore();
  const flow = useStoreApi();
  const { fitView, setViewport } = useReactFlow();
  const rules = nodes.filter(({ type }) => type === RULE_NODE) as Node<RuleData>[];
  const rule = useEditor(({ design, ruleFocus }) => focused(design, ruleFocus).rule);
  const open = rules.find(({ data }) => data.rule === rule);

  const bringIntoView = useEffectEvent(() => {
    const { width, height, transform } = flow.getState();
    const [left, top, zoom] = transform;
    const { x, y } = open!.position;
    const isAcross = x * zoom + left >= 0 && (x + open!.width!) * zoom + left <= width;
    const isDown = y * zoom + top < height - MARGIN && (y + open!.height!) * zoom + top > MARGIN;
    if (zoom >= LEGIBLE_ZOOM && isAcross && isDown) return;
    const next = Math.max(zoom, 0.9);
    const clicked = document.activeElement?.closest('[data-rule]') ? document.activeElement : undefined;
    // In a long rule, the step that was clicked stays where it is.
    const within = clicked
      ? (clicked.getBoundingClientRect().top - clicked.closest('[data-rule]')!.getBoundingClientRect().top) / zoom
      : 0;
    const down = Math.min(MARGIN * 1.5, height / 2 - within * next);
    setViewport({ x: width - MARGIN / 2 - (x + open!.width!) * next, y: down - y * next, zoom: next });
  });
  const [id, right] = [open?.id, open && open.position.x + open.width!];
  useEffect(() => {
    if (id !== undefined && right !== undefined) bringIntoView();
  }, [id, right]);

  // Tabbing to a step out of view makes the browser scroll the canvas, behind React Flow's back. That becomes a pan.
  const canvas = useStore(({ domNode }) => domNode);
  useEffect(() => {
    function pan() {
      const { scrollLeft, scrollTop } = canvas!;
      const [left, top, zoom] = flow.getState().transform;
      canvas!.scrollTo(0, 0);
      if (scrollLeft || scrollTop) setViewport({ x: left - scrollLeft, y: top - scrollTop, zoom });
    }
    canvas?.addEventListener('scroll', pan);
    return () => canvas?.removeEventListener('scroll', pan);
  }, [canvas, flow, setViewport]);

  const button = { variant: 'default', size: 'compact-xs', fz: 'xs' };
  return (
    <Panel position="top-right" style={{ display: 'flex', gap: 6, margin: 8 }}>
      {rules.length > 0 && (
        <Button.Group>
          <Button
            {...button}
            onClick={() => fitView({ ...FIT, nodes: nodes.filter(({ type }) => type !== RULE_NODE) })}
          >
            Wiring
          </Button>
          <Button {...button} onClick={() => fitView({ ...FIT, padding: 0.15, nodes: rules })}>
            Rules ({rules.length})
          </Button>
        </Button.Group>
      )}
      {!readOnly && (
        <Button {...button} leftSection={<IconPlus size={12} />} onClick={() => startRule(store)}>
          Add rule
        </Button>
      )}
    </Panel>
  );
}
