import { useMutation, type UseMutationOptions } from '@tanstack/react-query';
import { useRef } from 'react';

/** A mutation that ignores a second start while one is under way. A button's `loading` comes too late for a double click. */
export function useSubmit<Result, Input = void>(options: UseMutationOptions<Result, Error, Input>) {
  const mutation = useMutation(options);
  const isUnderWay = useRef(false);
  function mutate(input: Input) {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    // A failure is shown through `error`.
    const end = () => (isUnderWay.current = false);
    mutation.mutateAsync(input).then(end, end);
  }
  return { ...mutation, mutate };
}
