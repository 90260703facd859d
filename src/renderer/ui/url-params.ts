import { useCallback } from 'react';
import { useNavigate, useSearchParams } from 'react-router';

export type ParamChanges = Record<string, string | number | undefined>;

/** The query string as state. A change is a step in the history unless it `replace`s one; empty values are removed. */
export function useUrlParams(): [URLSearchParams, (changes: ParamChanges, options?: { replace?: boolean }) => void] {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const change = useCallback(
    (changes: ParamChanges, options?: { replace?: boolean }) => {
      const next = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value === undefined || value === '') next.delete(name);
        else next.set(name, String(value));
      }
      void navigate({ pathname: location.pathname, search: next.toString() }, options);
    },
    [navigate],
  );
  return [params, change];
}
