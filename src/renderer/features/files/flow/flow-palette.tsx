import { Text } from '@mantine/core';
import { listsIn, type FlowList } from '@shared/files/flow/flow';
import type { PaletteEntry } from '@shared/files/flow/palette';
import { useFlow } from './flow-context';
import classes from './flow.module.css';
import { lookOf } from './node-looks';

export function FlowPalette({ root, onChoose }: { root: FlowList; onChoose(entry: PaletteEntry): void }) {
  const { palette, setDragged } = useFlow();
  const places = new Set([...listsIn(root)].map(({ holds }) => holds));
  return (
    <div role="toolbar" aria-label="Palette" aria-orientation="vertical" className={classes.palette}>
      <Text size="xs" c="dimmed" mb={4}>
        Drag onto a +, or click to add after the selected node.
      </Text>
      {palette.map((entry) => {
        const { Picture, style } = lookOf(entry.kind);
        return (
          places.has(entry.fits) && (
            <button
              key={entry.label}
              type="button"
              draggable
              style={style}
              onClick={() => onChoose(entry)}
              onDragStart={() => setDragged({ entry })}
              onDragEnd={() => setDragged(undefined)}
            >
              <Picture size={15} />
              {entry.label}
            </button>
          )
        );
      })}
    </div>
  );
}
