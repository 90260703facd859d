import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import { useUrlParams } from '../../ui/url-params';
import type { Span } from '../../ui/charts/zoom-area';
import type { TimeRange } from '@shared/telemetry/time-range';

/** A wheel or a pinch gives many steps. Charts follow each, and fetch only the last. */
const SETTLE_MS = 150;

export type TimeWindow = ReturnType<typeof useTimeWindow>;

function zoomIn(text: string | null): Span | undefined {
  const [from = 0, to = 0] =
    /^(\d{1,14})-(\d{1,14})$/
      .exec(text ?? '')
      ?.slice(1)
      .map(Number) ?? [];
  return from < to ? [from, to] : undefined;
}

/** The time that a screen's charts show: a range, or a zoom that overrides it. Both are in the URL. */
export function useTimeWindow(usualRange: string) {
  const [params, changeParams] = useUrlParams();
  const range = {
    range: params.get('range') ?? usualRange,
    from: params.get('from') ?? '',
    to: params.get('to') ?? '',
  };
  const stored = params.get('zoom');
  const [moving, setMoving] = useState<{ span?: Span; stored: string | null }>();
  if (moving && moving.stored !== stored && (moving.span?.join('-') ?? null) === stored) setMoving(undefined);
  const store = useDebouncedCallback((span?: Span) => {
    if ((span?.join('-') ?? null) === stored) return setMoving(undefined);
    // The first zoom is a step in the history, so that Back undoes them all.
    changeParams({ zoom: span?.join('-') }, { replace: stored !== null });
  }, SETTLE_MS);
  const zoom = zoomIn(stored);
  return {
    /** What to fetch. */
    asked: { range, zoom },
    /** What to draw, which is ahead of that during a gesture. */
    zoom: moving ? moving.span : zoom,
    setZoom(span?: Span) {
      setMoving({ span, stored });
      store(span);
    },
    setRange(next: TimeRange) {
      store.cancel();
      setMoving(undefined);
      changeParams({ ...next, zoom: undefined }, { replace: true });
    },
  };
}
