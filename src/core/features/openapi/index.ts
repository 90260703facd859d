import type { FeatureContext } from '../../feature';
import { jsonReply } from '../../http/route';
import { openApiDocument } from './document';

export function startOpenApi(context: FeatureContext): void {
  context.route('GET openapi.json', () => jsonReply(openApiDocument(context.services.router.routes)));
}
