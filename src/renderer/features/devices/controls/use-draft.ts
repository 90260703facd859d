import { useEffect, useRef, useState } from 'react';

/** Time for the device to report back before the control returns to what it last said. */
const SETTLE_MS = 1500;

/** A value that follows the hand while it is dragged, and the device's reports otherwise. */
export function useDraft<T>(reported: T) {
  const [draft, setDraft] = useState<T>();
  const settling = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(settling.current), []);
  return {
    value: draft ?? reported,
    drag(value: T) {
      clearTimeout(settling.current);
      setDraft(value);
    },
    release() {
      clearTimeout(settling.current);
      settling.current = setTimeout(() => setDraft(undefined), SETTLE_MS);
    },
  };
}
