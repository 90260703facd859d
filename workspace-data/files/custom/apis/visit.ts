import { defineApi } from 'wirebench';

// List, read, create, update and delete at /api/v1/visit. Add `routes` for more.
export default defineApi({
  access: 'admin',
  object: 'visit',
});
