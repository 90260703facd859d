import {
  IconArrowsSplit,
  IconCode,
  IconFileText,
  IconHourglass,
  IconPlayerPlay,
  IconQuestionMark,
  IconRepeat,
} from '@tabler/icons-react';
import type { Step } from '@shared/definitions/rules/rule';

const ICONS = new Map([
  ['', IconFileText],
  ['lambda', IconCode],
  ['if', IconArrowsSplit],
  ['while', IconRepeat],
  ['repeat', IconRepeat],
  ['delay', IconHourglass],
  ['wait_until', IconHourglass],
]);

export function stepIcon({ name, kind }: Pick<Step, 'name' | 'kind'>) {
  const Picture = ICONS.get(name) ?? (kind === 'action' ? IconPlayerPlay : IconQuestionMark);
  return <Picture size={14} />;
}
