import { definePage, ObjectScreen } from 'wirebench/ui';

function Page() {
  return <ObjectScreen object="__OBJECT__" />;
}

export default definePage({
  component: Page,
});
