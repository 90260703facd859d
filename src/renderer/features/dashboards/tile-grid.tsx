import { Text, VisuallyHidden } from '@mantine/core';
import { clamp } from '@mantine/hooks';
import { IconArrowsDiagonal2, IconGripVertical, IconPencil, IconTrash } from '@tabler/icons-react';
import { useRef, useState, type CSSProperties, type KeyboardEvent, type PointerEvent } from 'react';
import { COLUMNS, TILE_LIMITS, type Dashboard, type Tile } from '@shared/entities/dashboard';
import { confirm } from '../../ui/confirm';
import { IconButton } from '../../ui/icon-button';
import { attempt } from '../../ui/toasts';
import type { TimeWindow } from '../telemetry';
import { changeDashboard, requireTile } from './change-dashboard';
import classes from './dashboards.module.css';
import { TileView } from './tile-view';

interface Props {
  dashboard: Dashboard;
  time: TimeWindow;
  isArranging: boolean;
  onEdit(tile: Tile): void;
}

/** How far a handle has been dragged, and what letting go would do. */
interface Drag {
  id: string;
  x: number;
  y: number;
  onto?: string;
  size?: Pick<Tile, 'width' | 'height'>;
}

const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const grown = ({ width, height }: Tile, across: number, down: number) => ({
  width: clamp(width + Math.round(across), ...TILE_LIMITS.width),
  height: clamp(height + Math.round(down), ...TILE_LIMITS.height),
});

/** Tiles flow in their order, so one layout suits every width, and the keyboard meets them as the eye does. */
export function TileGrid({ dashboard, time, isArranging, onEdit }: Props) {
  const grid = useRef<HTMLDivElement>(null);
  const began = useRef<{ x: number; y: number; tile: DOMRect; top: number }>(undefined);
  const [drag, setDrag] = useState<Drag>();
  const [said, say] = useState('');
  const change = (edit: (tiles: Tile[]) => Tile[]) =>
    attempt(() => changeDashboard(dashboard.id, ({ tiles }) => ({ tiles: edit(tiles) })));

  const move = (id: string, placeOf: (tiles: Tile[], from: number) => number) =>
    change((tiles) => {
      const from = tiles.indexOf(requireTile(tiles, id));
      const to = clamp(placeOf(tiles, from), 0, tiles.length - 1);
      say(`Place ${to + 1} of ${tiles.length}`);
      return tiles.toSpliced(from, 1).toSpliced(to, 0, tiles[from]!);
    });
  const resize = (id: string, sizeOf: (tile: Tile) => Drag['size']) =>
    change((tiles) => {
      const tile = requireTile(tiles, id);
      const next = { ...tile, ...sizeOf(tile) };
      say(`${next.width} of ${COLUMNS} columns, ${next.height} rows`);
      return tiles.with(tiles.indexOf(tile), next);
    });
  async function remove({ id }: Tile) {
    if (await confirm({ title: 'Remove this tile?', confirm: 'Remove' }))
      await change((tiles) => tiles.filter((each) => each.id !== id));
  }

  function dragged(tile: Tile, resizes: boolean, { clientX, clientY }: PointerEvent): Drag {
    const { id } = tile;
    const box = grid.current!.getBoundingClientRect();
    // The page may have been scrolled since.
    const [x, y] = [clientX - began.current!.x, clientY - began.current!.y + began.current!.top - box.top];
    if (resizes)
      return {
        id,
        x: 0,
        y: 0,
        size: grown(tile, (x * COLUMNS) / box.width, (y * tile.height) / began.current!.tile.height),
      };
    const under = document.elementsFromPoint(clientX, clientY).map((each) => (each as HTMLElement).dataset?.tile);
    return { id, x, y, onto: under.find((each) => each && each !== id) };
  }

  const handleOf = (tile: Tile, resizes: boolean) => ({
    className: resizes ? classes.resizer : classes.grip,
    onPointerDown({ currentTarget, pointerId, clientX: x, clientY: y, button }: PointerEvent) {
      if (button !== 0) return;
      currentTarget.setPointerCapture(pointerId);
      const { top } = grid.current!.getBoundingClientRect();
      began.current = { x, y, top, tile: currentTarget.closest('[data-tile]')!.getBoundingClientRect() };
    },
    onPointerMove: (event: PointerEvent) => began.current && setDrag(dragged(tile, resizes, event)),
    onPointerCancel: () => setDrag((began.current = undefined)),
    async onPointerUp(event: PointerEvent) {
      if (!began.current) return;
      const { onto, size } = dragged(tile, resizes, event);
      began.current = undefined;
      if (onto) await move(tile.id, (tiles) => tiles.indexOf(requireTile(tiles, onto)));
      else if (size && (size.width !== tile.width || size.height !== tile.height)) await resize(tile.id, () => size);
      setDrag(undefined);
    },
    onKeyDown(event: KeyboardEvent) {
      const [across, down] = ARROWS[event.key] ?? [0, 0];
      if (across + down === 0) return;
      event.preventDefault();
      if (resizes) void resize(tile.id, (current) => grown(current, across, down));
      else void move(tile.id, (_, from) => from + across + down);
    },
  });

  return (
    <>
      {isArranging && (
        <Text size="sm" c="dimmed">
          Drag a tile by its grip onto another, or by its corner to resize it. On either, the arrow keys do the same.
          Each change is saved at once.
        </Text>
      )}
      <div ref={grid} className={classes.grid}>
        {dashboard.tiles.map((tile) => {
          const own = drag?.id === tile.id ? drag : undefined;
          const { width, height } = own?.size ?? tile;
          const tools = isArranging && (
            <>
              <IconButton label="Edit tile" icon={IconPencil} onClick={() => onEdit(tile)} />
              <IconButton label="Remove tile" icon={IconTrash} onClick={() => remove(tile)} />
              <IconButton label="Move tile" icon={IconGripVertical} {...handleOf(tile, false)} />
              <IconButton label="Resize tile" icon={IconArrowsDiagonal2} {...handleOf(tile, true)} />
            </>
          );
          return (
            <div
              key={tile.id}
              className={classes.place}
              data-tile={tile.id}
              data-small={(width <= 3 && (tile.kind === 'value' || tile.kind === 'gauge')) || undefined}
              data-dragged={own && true}
              data-target={drag?.onto === tile.id || undefined}
              style={
                { '--width': width, '--height': height, translate: own && `${own.x}px ${own.y}px` } as CSSProperties
              }
            >
              <TileView {...{ tile, time, tools }} />
            </div>
          );
        })}
      </div>
      <VisuallyHidden aria-live="polite">{said}</VisuallyHidden>
    </>
  );
}
