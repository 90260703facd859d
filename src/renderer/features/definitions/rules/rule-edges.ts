import type { Edge, Node } from 'reactflow';
import type { Design } from '@shared/definitions/design';
import { surroundingsOf } from '@shared/definitions/esphome/surroundings';
import { nameOf } from '@shared/definitions/part';
import { referencesIn } from '@shared/definitions/rules/references';
import { stepsIn } from '@shared/definitions/rules/rule';
import { namesIn } from '@shared/definitions/rules/wording';
import classes from '../canvas/canvas.module.css';
import { USED } from '../canvas/part-links';
import { focused, type RuleFocus } from './rule-focus';
import type { RuleData } from './rule-layout';

/** Dashed lines from the open rule to the parts that it starts on and uses. Those of all rules would hide the wiring. */
export function ruleEdges(design: Design, nodes: Node<RuleData>[], focus?: RuleFocus): Edge[] {
  const { rule } = focused(design, focus);
  const source = nodes.find(({ data }) => data.rule === rule)?.id;
  if (!rule || !source) return [];
  const { filled } = namesIn(design);
  const ids = [rule.owner.id, ...stepsIn(rule.body).flatMap(referencesIn)].map((id) => filled(String(id ?? '')));
  const named = surroundingsOf(design).ids.filter(({ id }) => ids.includes(id));
  return design.parts.flatMap((part, index) =>
    named.some((each) => each.part === part) || (part.origin && nameOf(part) === filled(rule.owner.name ?? ''))
      ? {
          id: `${source} uses ${index}`,
          source,
          target: String(index),
          targetHandle: USED,
          className: classes.reference,
          interactionWidth: 0,
          // Behind the board it would seem to end on a pin.
          zIndex: 1,
        }
      : [],
  );
}
