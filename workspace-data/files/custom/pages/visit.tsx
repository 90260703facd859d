import { definePage, ObjectScreen } from 'wirebench/ui';

function Page() {
  return <ObjectScreen object="visit" />;
}

export default definePage({
  route: '/admin/visits',
  component: Page,
});
