import { Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { differenceTitle, valueText } from '@shared/kits/difference-text';
import { SIDES, type Conflict, type Difference, type Side } from '@shared/kits/kit';
import classes from '../kits.module.css';

const LABELS = { here: 'Here', kit: 'In the kit' };
const LINES_SHOWN = 2000;
const SHORT_BASE = 80;

interface Props {
  difference: Difference & Pick<Conflict, 'base'>;
  reveal: boolean;
  chosen?: Side;
  /** Without it there is nothing to choose. */
  onChoose?(side: Side): void;
}

export function SideBySide({ difference, reveal, chosen, onChoose }: Props) {
  const { path, base } = difference;
  const title = differenceTitle(difference);
  const linesOf = (side: Side) => valueText(difference[side], path, { reveal }).split('\n');
  const before = base === undefined ? '' : valueText(base, path, { reveal });

  function column(side: Side) {
    const lines = linesOf(side);
    const others = new Set(linesOf(side === 'here' ? 'kit' : 'here'));
    return (
      <Stack key={side} gap={4} miw={0}>
        {onChoose ? (
          <Radio size="xs" value={side} label={LABELS[side]} />
        ) : (
          <Text size="xs" c="dimmed">
            {LABELS[side]}
          </Text>
        )}
        <pre
          className={classes.value}
          tabIndex={lines.length > 10 || lines.join('').length > 200 ? 0 : undefined}
          data-chosen={chosen === side || undefined}
        >
          {lines
            .slice(0, LINES_SHOWN)
            .map((line, at) =>
              lines.length > 1 && !others.has(line) ? <mark key={at}>{line}</mark> : <span key={at}>{line}</span>,
            )}
          {lines.length > LINES_SHOWN && <span>… {lines.length - LINES_SHOWN} more lines</span>}
        </pre>
      </Stack>
    );
  }

  const columns = (
    <SimpleGrid cols={2} spacing="xs" mt={4}>
      {SIDES.map(column)}
    </SimpleGrid>
  );
  if (!onChoose) {
    return (
      <div>
        <Text size="sm" fw={500}>
          {title}
        </Text>
        {columns}
      </div>
    );
  }
  const past = before ? before.length <= SHORT_BASE && `Both started from ${before}` : 'Each side has its own.';
  return (
    <Radio.Group label={title} description={past} value={chosen ?? null} onChange={(side) => onChoose(side as Side)}>
      {columns}
    </Radio.Group>
  );
}
