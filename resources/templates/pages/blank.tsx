import { definePage } from 'wirebench/ui';

function Page() {
  return <div>__NAME__</div>;
}

export default definePage({
  component: Page,
});
