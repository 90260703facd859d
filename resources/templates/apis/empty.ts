import { defineApi } from 'wirebench';

export default defineApi({
  access: 'admin',
  routes: {
    // 'GET /api/v1/__NAME__/:who': ({ params }) => `Hello, ${params.who}`,
  },
});
