import { answer, defineRoutes, type Raw } from '../route-spec';

export const openApiRoutes = defineRoutes({
  'GET openapi.json': { summary: 'This API as an OpenAPI 3.1 document', answer: answer<Raw>() },
});
