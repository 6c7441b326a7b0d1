import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  title: ["Variables", "変数"],
  about: [
    "Named texts that tasks and templates read. Secrets are never shown.",
    "タスクやテンプレートから参照できる値です。シークレットは表示されません。",
  ],
  empty: ["No variables yet", "変数はまだありません"],
  create: ["New variable", "変数を作成"],
  key: ["Key", "キー"],
  value: ["Value", "値"],
  secret: ["Secret", "シークレット"],
  secretHint: [
    "It is encrypted, masked in logs and never shown again. A key such as api_token is a secret anyway.",
    "暗号化して保存し、ログではマスクします。後から表示することはできません。api_token のようなキーは常にシークレットになります。",
  ],
  keepHint: [
    "Leave it empty to keep the stored secret.",
    "空欄のままにすると、保存済みのシークレットを維持します。",
  ],
  warning: [
    "Tasks that read it without a fallback will fail.",
    "既定値なしでこの変数を参照するタスクは失敗します。",
  ],
  import: ["Import", "インポート"],
  importTitle: ["Import variables", "変数をインポート"],
  fileHint: [
    "An export from Airflow or Millrace: .json, .yaml or .env. Every entry is imported, or none.",
    "Airflow または Millrace からエクスポートした .json、.yaml、.env ファイルです。1 件でも問題があれば、何もインポートしません。",
  ],
  skipExisting: ["Keep the variables that exist already", "既存の変数は上書きしない"],
  summary: [
    "{created, number} new, {replaced, number} to replace, {skipped, number} to keep",
    "新規 {created, number} 件、上書き {replaced, number} 件、スキップ {skipped, number} 件",
  ],
  outcome: [
    "{outcome, select, created {New} replaced {Replace} other {Keep}}",
    "{outcome, select, created {新規} replaced {上書き} other {スキップ}}",
  ],
  imported: ["Imported {name}", "{name} をインポートしました"],
});
