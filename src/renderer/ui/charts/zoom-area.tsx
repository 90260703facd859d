import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import classes from './time-chart.module.css';

export type Span = [from: number, to: number];

interface Props {
  span: Span;
  /** Without a span, back to the whole range. */
  onZoom(span?: Span): void;
  children: ReactNode;
}

const SHORTEST_MS = 60_000;
const LONGEST_MS = 10 * 366 * 24 * 3600_000;
/** A shorter drag is a click. */
const SHORTEST_DRAG_PX = 8;
const WHEEL_PX_TO_DOUBLE = 200;

/** A span of this length whose point at `share` is at `time`, as far as the limits and the present allow. */
function spanAround(time: number, share: number, wanted: number, latest: number): Span {
  const length = Math.round(Math.min(LONGEST_MS, Math.max(SHORTEST_MS, wanted)));
  const to = Math.max(length, Math.round(Math.min(latest, time + (1 - share) * length)));
  return [to - length, to];
}

/** Zooms the chart inside it by drag, wheel, pinch and keys. */
export function ZoomArea({ span: [from, to], onZoom, children }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const pointers = useRef(new Map<number, { began: number; x: number }>());
  const pinched = useRef<Span>(undefined);
  const [dragged, setDragged] = useState<{ left: number; width: number }>();
  const length = to - from;
  const zoom = (time: number, share: number, wanted: number) =>
    onZoom(spanAround(time, share, wanted, Math.max(to, Date.now())));
  const scale = (by: number, share = 0.5) => zoom(from + share * length, share, length * by);

  function shareAt(x: number): number {
    const { left, width } = (
      area.current!.querySelector('.recharts-cartesian-grid') ?? area.current!
    ).getBoundingClientRect();
    return Math.min(1, Math.max(0, (x - left) / width || 0));
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    // A wheel that merely passes over a chart goes on scrolling the page. A touchpad's pinch comes with Ctrl.
    if (!event.ctrlKey && !event.metaKey && !area.current!.contains(document.activeElement)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 40);
    scale(2 ** (pixels / WHEEL_PX_TO_DOUBLE), shareAt(event.clientX));
  });
  useEffect(() => {
    // React's own listener is passive, and could not keep the page still.
    const element = area.current!;
    const listener = (event: WheelEvent) => onWheel(event);
    element.addEventListener('wheel', listener, { passive: false });
    return () => element.removeEventListener('wheel', listener);
  }, []);

  function onPointerDown({ pointerId, clientX, button, isPrimary }: PointerEvent) {
    if (button !== 0) return;
    if (isPrimary) pointers.current.clear();
    pointers.current.set(pointerId, { began: clientX, x: clientX });
    pinched.current = pointers.current.size > 1 ? [from, to] : undefined;
    if (pinched.current) for (const each of pointers.current.values()) each.began = each.x;
    setDragged(undefined);
  }

  function onPointerMove({ pointerId, clientX, buttons }: PointerEvent) {
    const pointer = pointers.current.get(pointerId);
    if (!pointer || buttons === 0) return;
    pointer.x = clientX;
    const [one, other] = pointers.current.values();
    if (pinched.current && other) {
      const [start, end] = pinched.current;
      const by = Math.max(1, Math.abs(one!.began - other.began)) / Math.max(1, Math.abs(one!.x - other.x));
      const held = start + shareAt((one!.began + other.began) / 2) * (end - start);
      zoom(held, shareAt((one!.x + other.x) / 2), (end - start) * by);
    } else if (!pinched.current && Math.abs(clientX - pointer.began) >= SHORTEST_DRAG_PX) {
      area.current!.setPointerCapture(pointerId);
      const left = Math.min(clientX, pointer.began) - area.current!.getBoundingClientRect().left;
      setDragged({ left, width: Math.abs(clientX - pointer.began) });
    }
  }

  function onPointerEnd({ pointerId, clientX, type }: PointerEvent) {
    const pointer = pointers.current.get(pointerId);
    pointers.current.delete(pointerId);
    setDragged(undefined);
    if (type !== 'pointerup' || !pointer || pinched.current) return;
    if (Math.abs(clientX - pointer.began) < SHORTEST_DRAG_PX) return;
    const [one, other] = [shareAt(pointer.began), shareAt(clientX)];
    zoom(from + (length * (one + other)) / 2, 0.5, length * Math.abs(one - other));
  }

  function onKeyDown(event: KeyboardEvent) {
    const move = (by: number) => event.shiftKey && (() => zoom(from + by * length, 0, length));
    const act = {
      '+': () => scale(0.5),
      '=': () => scale(0.5),
      '-': () => scale(2),
      '0': () => onZoom(),
      ArrowLeft: move(-0.25),
      ArrowRight: move(0.25),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  return (
    <div
      ref={area}
      role="presentation"
      className={classes.zoomArea}
      {...{ onPointerDown, onPointerMove, onKeyDown }}
      onPointerUp={onPointerEnd}
      onPointerCancel={onPointerEnd}
      onDoubleClick={() => onZoom()}
    >
      {children}
      {dragged && <div className={classes.selection} style={dragged} />}
    </div>
  );
}
