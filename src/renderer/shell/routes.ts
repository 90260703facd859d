import type { RouteObject } from 'react-router';
import type { UiFeature } from '../ui-feature';
import { AdminGate } from './admin-gate';
import { FirstScreen } from './first-screen';
import { NotFound } from './not-found';
import { RootLayout } from './root-layout';
import { ScreenFailure } from './screen-failure';

const routesOf = (entries: UiFeature['screens'] = []): RouteObject[] =>
  entries.map(({ path, component, access }) => ({
    path,
    Component: component,
    handle: access,
    ErrorBoundary: ScreenFailure,
  }));

export function buildRoutes(features: UiFeature[]): RouteObject[] {
  const screens = [
    { index: true, Component: FirstScreen, handle: 'viewDevices' },
    ...features.flatMap(({ screens }) => routesOf(screens)),
  ];
  return [
    {
      Component: RootLayout,
      ErrorBoundary: ScreenFailure,
      children: [
        { path: '/admin', Component: AdminGate, children: screens },
        ...features.flatMap(({ pages }) => routesOf(pages)),
        { path: '/404', Component: NotFound },
      ],
    },
  ];
}
