import {
  IconAntenna,
  IconArrowBack,
  IconArrowsSplit,
  IconBolt,
  IconBraces,
  IconCode,
  IconCodeDots,
  IconDatabasePlus,
  IconFunction,
  IconLetterCase,
  IconMessage,
  IconPlayerPlay,
  IconRepeat,
  IconShield,
  IconVariable,
  type Icon,
} from '@tabler/icons-react';
import type { CSSProperties } from 'react';
import type { NodeKind } from '@shared/files/flow/flow';

const LOOKS: Record<NodeKind, [Icon, colour: string]> = {
  function: [IconFunction, 'indigo'],
  variable: [IconVariable, 'cyan'],
  call: [IconPlayerPlay, 'blue'],
  condition: [IconArrowsSplit, 'orange'],
  loop: [IconRepeat, 'grape'],
  return: [IconArrowBack, 'red'],
  attempt: [IconShield, 'yellow'],
  element: [IconCode, 'violet'],
  text: [IconLetterCase, 'gray'],
  value: [IconBraces, 'cyan'],
  deviceMessage: [IconAntenna, 'teal'],
  sendAction: [IconBolt, 'teal'],
  createRecord: [IconDatabasePlus, 'teal'],
  comment: [IconMessage, 'gray'],
  code: [IconCodeDots, 'gray'],
};

export function lookOf(kind: NodeKind) {
  const [Picture, colour] = LOOKS[kind];
  return { Picture, style: { '--node-colour': `var(--mantine-color-${colour}-text)` } as CSSProperties };
}
