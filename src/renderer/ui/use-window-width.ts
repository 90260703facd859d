import { useMediaQuery } from '@mantine/hooks';

/** Right in the first render too, so that a layout does not flicker. */
export const useIsNarrowerThan = (em: number): boolean =>
  useMediaQuery(`(width < ${em}em)`, undefined, { getInitialValueInEffect: false });

export const useIsPhoneWidth = (): boolean => useIsNarrowerThan(36);
