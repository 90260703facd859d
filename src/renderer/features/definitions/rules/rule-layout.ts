import { getNodesBounds, type Node } from 'reactflow';
import type { Design } from '@shared/definitions/design';
import { firingKeys } from '@shared/definitions/rules/firings';
import type { Branch, Rule, Step } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';
import { lambdaOf } from '@shared/definitions/rules/wording';
import { SIZES } from '../canvas/layout';

/** In pixels. */
export const RULE_SIZES = { width: 250, trigger: 46, step: 28, codeLine: 15, label: 24, gap: 6, indent: 18, apart: 36 };
const CODE_LINES = 4;

export const RULE_NODE = 'rule';

export interface RuleData {
  rule: Rule;
  keys: Map<Step, string>;
}

export const codeLines = (step: Step) => lambdaOf(step)?.trim().split('\n').slice(0, CODE_LINES) ?? [];

export function stepHeight(step: Step): number {
  const lines = codeLines(step).length;
  return RULE_SIZES.step + (lines && lines * RULE_SIZES.codeLine + RULE_SIZES.gap);
}

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** With its row for adding. */
const branchHeight = ({ steps }: Branch): number =>
  RULE_SIZES.label + sum(steps.map((step) => RULE_SIZES.gap + stepHeight(step) + sum(step.branches.map(branchHeight))));

const depthOf = ({ steps }: Branch): number => 1 + Math.max(0, ...steps.flatMap((step) => step.branches.map(depthOf)));

/**
 * One node a rule, in columns to the right of the wiring. A rule has no place of its own, since YAML is all that is
 * stored of it, and its column goes by its number so that a new step moves only the rules below.
 */
export function ruleNodes(design: Design): Node<RuleData>[] {
  const { rules } = rulesOf(design);
  const keys = firingKeys(rules);
  const places = design.parts.map(({ position }) => position!);
  const left = Math.max(SIZES.boardWidth, ...places.map(({ x }) => x + SIZES.partWidth));
  // Lower than the wiring, to stay clear of the buttons in that corner.
  const top = Math.min(0, ...places.map(({ y }) => y)) + 2 * RULE_SIZES.apart;
  const { width, indent, trigger, apart } = RULE_SIZES;
  const count = rules.length <= 4 ? 1 : Math.ceil(Math.sqrt(rules.length));
  const widths = rules.map(({ body }) => width + (depthOf(body) - 1) * indent);
  const columns = Array.from({ length: count }, (_, column) => ({
    width: apart + Math.max(0, ...widths.filter((_width, index) => index % count === column)),
    bottom: top,
  }));
  return rules.map((rule, index) => {
    const column = columns[index % count]!;
    const x = left + 2 * apart + sum(columns.slice(0, index % count).map((each) => each.width));
    const [y, height] = [column.bottom, trigger + branchHeight(rule.body)];
    column.bottom += height + apart / 2;
    const fixed = {
      style: { width: widths[index] },
      draggable: false,
      selectable: false,
      focusable: false,
      connectable: false,
    };
    return {
      id: `rule ${index}`,
      type: RULE_NODE,
      data: { rule, keys },
      position: { x, y },
      width: widths[index],
      height,
      ...fixed,
    };
  });
}

/** What a first look shows: the rules too, unless they would make the wiring too small to read. */
export function nodesToFit(nodes: Node[]): Node[] {
  const wiring = nodes.filter(({ type }) => type !== RULE_NODE);
  const { width, height } = getNodesBounds(wiring);
  const all = getNodesBounds(nodes);
  return all.width <= width + 2 * RULE_SIZES.width && all.height <= height * 1.3 ? nodes : wiring;
}
