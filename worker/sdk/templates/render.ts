import type { TemplateScope, TemplateTarget } from "./scope.ts";

export type { TemplateScope, TemplateTarget };

export function renderTemplate(
  source: string,
  scope: TemplateScope,
  target: TemplateTarget,
): Promise<string> {
  return Promise.reject(new Error(`No ${target} renderer is built for task ${scope.taskId}: ${source}`));
}

export function checkTemplateSyntax(source: string): void {
  void source;
}
