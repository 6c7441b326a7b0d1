import { readFile } from "node:fs/promises";
import type { TextPiece } from "../markup.ts";
import { hasTemplate } from "../option-specs.ts";
import type { TemplateScope, TemplateTarget } from "../templates/scope.ts";
import { lookUpConnection, lookUpVariable, utc, type Session } from "./session.ts";

function scopeOf({ definition, plan, brief, host, context }: Session): TemplateScope {
  return {
    ...context,
    variable: (key) => lookUpVariable(host, key),
    connection: (connId) => lookUpConnection(host, connId),
    async previousSuccess() {
      const { run } = await host.ask("previous_success", {});
      if (!run) return undefined;
      return {
        dataIntervalStart: utc(run.dataIntervalStart),
        dataIntervalEnd: utc(run.dataIntervalEnd),
        startDate: utc(run.startDate),
        endDate: utc(run.endDate),
      };
    },
    assetEvents: context.triggeringAssetEvents,
    macros: {
      ...("error" in brief && { exception: brief.error }),
      ...definition.options.userDefinedMacros,
      ...(plan?.task.scope && { map_item: brief.item }),
    },
    filters: definition.options.userDefinedFilters ?? {},
  };
}

export async function render(
  session: Session,
  template: string,
  target: TemplateTarget | ((pieces: TextPiece[]) => string),
): Promise<string> {
  if (!hasTemplate(template)) return template;
  const { renderTemplate } = await import("../templates/render.ts");
  return renderTemplate(template, scopeOf(session), target);
}

/** Without a BOM and with Unix line ends, however it was saved. */
export async function readScript(file: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)).replaceAll("\r\n", "\n");
  } catch (cause) {
    throw new Error(`The script ${file} can't be read as UTF-8 text: ${(cause as Error).message}`, { cause });
  }
}
