import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const CLOSE = { 'aria-label': 'Close' };

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: '"Inter Variable", system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif',
  fontFamilyMonospace: 'ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.125rem' },
      h2: { fontSize: '1rem' },
      h3: { fontSize: '0.875rem' },
      h4: { fontSize: '0.8125rem' },
    },
  },
  colors: {
    dark: [
      '#dfe1e6',
      '#bcc0c8',
      '#9da2ad',
      '#6b707b',
      '#383b43',
      '#2c2f36',
      '#23252b',
      '#191a1f',
      '#141518',
      '#0f1012',
    ],
  },
  components: {
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500 } },
    Button: { defaultProps: { size: 'xs', fz: 'sm' } },
    CloseButton: { defaultProps: CLOSE },
    Drawer: { defaultProps: { closeButtonProps: CLOSE }, styles: { title: { fontWeight: 600 } } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    Modal: {
      defaultProps: {
        closeButtonProps: CLOSE,
        transitionProps: { duration: 100 },
        overlayProps: { backgroundOpacity: 0.4 },
      },
      styles: { title: { fontWeight: 600, overflowWrap: 'anywhere' } },
    },
    Notification: { styles: { description: { color: 'var(--mantine-color-dimmed)' } } },
    Tooltip: { defaultProps: { openDelay: 300, withArrow: true, multiline: true, maw: 320 } },
  },
});

/** Mantine's own shades for quiet and coloured text are too faint to pass WCAG AA. */
export const cssVariables: CSSVariablesResolver = ({ colors }) => {
  const deepened = (suffix: string) =>
    Object.entries(colors).flatMap(([name, shades]) =>
      name === 'dark' ? [] : [[`--mantine-color-${name}-${suffix}`, `color-mix(in srgb, ${shades[9]} 72%, black)`]],
    );
  return {
    variables: {},
    light: {
      ...Object.fromEntries([...deepened('light-color'), ...deepened('text')]),
      '--mantine-color-dimmed': '#5c636e',
      '--mantine-color-placeholder': '#6e7580',
      '--mantine-color-error': colors.red[9],
      '--mantine-color-red-filled': colors.red[9],
      '--mantine-color-default-border': '#dde0e5',
      '--surface-sunken': '#f7f8fa',
    },
    dark: {
      '--mantine-color-dimmed': colors.dark[2],
      '--mantine-color-placeholder': colors.dark[2],
      '--mantine-color-error': colors.red[4],
      '--mantine-color-red-filled': colors.red[9],
      '--mantine-color-anchor': colors.indigo[3],
      '--surface-sunken': colors.dark[8],
    },
  };
};
