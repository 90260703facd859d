import { Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { columnOf, differenceTitle, valueText } from '@shared/kits/difference-text';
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
  const before = base === undefined ? '' : valueText(base, path, { reveal });

  function column(side: Side) {
    const lines = columnOf(difference, side, reveal);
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
          tabIndex={lines.length > 10 || lines.some(({ text }) => text.length > 20) ? 0 : undefined}
          data-chosen={chosen === side || undefined}
        >
          {lines
            .slice(0, LINES_SHOWN)
            .map(({ text, differs }, at) =>
              lines.length > 1 && differs ? <mark key={at}>{text}</mark> : <span key={at}>{text}</span>,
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
  const past = before ? before.length <= SHORT_BASE && `Both started from ${before}` : 'Each side made its own.';
  return (
    <Radio.Group label={title} description={past} value={chosen ?? null} onChange={(side) => onChoose(side as Side)}>
      {columns}
    </Radio.Group>
  );
}
