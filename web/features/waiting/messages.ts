import { defineMessages } from "@/ui/translate.ts";

export const useT = defineMessages({
  why: ["Why it waits", "待機の理由"],
  whyOf: ["Why {name} waits", "{name} の待機理由"],
  item: ["Item {index, number}:", "アイテム {index, number}:"],
  more: ["and {count, number} more", "ほか {count, number} 件"],
  moreReasons: [
    "{count, plural, one {# more reason} other {# more reasons}}",
    "ほか {count, number} 件の理由",
  ],
  otherDags: ["tasks of other DAGs", "他の DAG のタスク"],

  limit: [
    "{kind, select, dag_limit {its DAG’s maxActiveTasks} group_limit {the maxActiveTasks of the group {name}} task_limit {its maxActiveTisPerDag} task_in_run_limit {its maxActiveTisPerDagrun} key_limit {its limitPerKey for “{name}”} pool {the pool <link>{name}</link>} other {one of its limits}}",
    "{kind, select, dag_limit {DAG の maxActiveTasks} group_limit {グループ {name} の maxActiveTasks} task_limit {maxActiveTisPerDag} task_in_run_limit {maxActiveTisPerDagrun} key_limit {「{name}」の limitPerKey} pool {プール <link>{name}</link>} other {同時実行の制限}}",
  ],
  full: [
    "It waits for {needs, plural, one {room in} other {# slots of}} <limit></limit>{size, select, none {} other { ({size})}}, taken by <list></list>.",
    "<limit></limit>{size, select, none {} other { (上限 {size})}} の{needs, plural, =1 {空き} other {空き # スロット}}を待っています。使用中: <list></list>",
  ],
  reserved: [
    "The room that is left in <limit></limit> is kept for <list></list>, which needs more at once.",
    "<limit></limit> の残りの空きは、より多くのスロットを必要とする <list></list> のために確保されています。",
  ],
  missing_pool: ["It needs <limit></limit>, which doesn’t exist.", "必要な<limit></limit> が存在しません。"],
  pool_too_small: [
    "It needs {needs, plural, one {a slot} other {# slots}} of <limit></limit>, which has {size, select, none {fewer} other {{size}}}.",
    "<limit></limit> のスロットが {needs, number} 個必要ですが、{size, select, none {足りません} other {{size} 個しかありません}}。",
  ],
  poolRate: [
    "It waits until <time></time> for the rate of <limit></limit>{rate, select, none {} other { ({rate})}}.",
    "<limit></limit> のレート制限{rate, select, none {} other { ({rate}) }}により、<time></time> まで待機します。",
  ],
  taskRate: [
    "It waits until <time></time> for its rateLimit ({rate}).",
    "rateLimit ({rate}) により、<time></time> まで待機します。",
  ],

  upstream: [
    "It waits for the upstream {count, plural, one {task} other {tasks}} <list></list>{rule, select, all_success {} all_done_setup_success {} other {, under the trigger rule {rule}}}.",
    "{count, plural, other {上流のタスク}} <list></list> を待っています{rule, select, all_success {} all_done_setup_success {} other { (トリガールール: {rule})}}。",
  ],
  earlier_run: [
    "It depends on the past, and waits for the earlier run <list></list>.",
    "過去の実行に依存するため、先行する実行 <list></list> を待っています。",
  ],
  groupFailing: [
    "It waits for the group {group}, which has failed and will be tried again.",
    "失敗したグループ {group} の再試行を待っています。",
  ],
  groupDelayed: [
    "Its group, {group}, has failed and is tried again at <time></time>.",
    "グループ {group} が失敗したため、<time></time> に再試行します。",
  ],
  killing: ["It waits until stopped tries have been killed.", "停止された試行の終了を待っています。"],

  held: [
    "It is held{every, select, true { in every run} other {}}{user, select, none {} other { by {name}}}.",
    "{user, select, none {} other {{name} により}}{every, select, true {すべての実行で} other {}}保留されています。",
  ],
  to_be_skipped: [
    "It is to be skipped{every, select, true { in every run} other {}}{outcome, select, success { and count as a success} other {}}{user, select, none {} other {, as {name} asked}}.",
    "{user, select, none {} other {{name} の指定により、}}{every, select, true {すべての実行で} other {}}スキップされ{outcome, select, success {、成功として扱われ} other {}}ます。",
  ],
  remark: ["“{text}”", "「{text}」"],
  paused: ["The DAG <link>{dag}</link> is paused.", "DAG <link>{dag}</link> は一時停止中です。"],
  planned: ["Its run is planned for <time></time>.", "実行は <time></time> に予定されています。"],
  run_skipped: ["Its run is to be skipped.", "この実行はスキップされる予定です。"],

  no_interval: [
    "Its run waits for a scheduler to work out its data interval.",
    "スケジューラーによるデータ期間の計算を待っています。",
  ],
  backfill_paused: ["Its <link>backfill</link> is paused.", "<link>バックフィル</link>が一時停止中です。"],
  catching_up: [
    "Its run waits while the DAG catches up on earlier intervals, from <time></time>.",
    "<time></time> 以降の過去の期間がキャッチアップされるのを待っています。",
  ],
  replacing: [
    "Its run replaces <list></list>, and waits until that run’s tasks have been killed.",
    "置き換える実行 <list></list> のタスクの終了を待っています。",
  ],
  run_key_limit: [
    "Its run waits for a place: limitPerKey allows {size} for “{key}”, taken by <list></list>.",
    "「{key}」の同時実行数が上限 ({size}) に達しています。実行中: <list></list>",
  ],
  max_active_runs: [
    "Its run waits for a place: maxActiveRuns is {size}, taken by <list></list>.",
    "同時実行数が上限 ({size}) に達しています。実行中: <list></list>",
  ],

  approval: [
    "It waits for someone with the role {role} to decide{deadline, select, true {, until <time></time>} other {}}.",
    "ロール {role} を持つユーザーの判断を待っています{deadline, select, true { (期限: <time></time>)} other {}}。",
  ],
  retry: [
    "It has failed, and makes try {n, number} at <time></time>.",
    "失敗したため、<time></time> に試行 {n, number} を行います。",
  ],
  other_dag: [
    "It waits for {tasks, select, none {} other {{names} in }}the run <list></list> of the DAG <link>{dag}</link>{deadline, select, true {, until <time></time>} other {}}.",
    "DAG <link>{dag}</link> の実行 <list></list> {tasks, select, none {} other {のタスク {names} }}を待っています{deadline, select, true { (期限: <time></time>)} other {}}。",
  ],
  next_check: [
    "It is deferred, and goes on or checks again at <time></time>.",
    "待機中です。<time></time> に再開または再確認します。",
  ],
  no_scheduler: [
    "Its time has come, but no scheduler is running to wake it.",
    "再開の時刻になりましたが、スケジューラーが稼働していません。",
  ],
  no_worker: ["No worker is running.", "ワーカーが稼働していません。"],
  unserved: [
    "No live <link>worker</link> serves its queue, {queue}.",
    "キュー {queue} を担当する<link>ワーカー</link>が稼働していません。",
  ],
  workers_busy: [
    "Every <link>worker</link> that serves its queue, {queue}, is full.",
    "キュー {queue} を担当する<link>ワーカー</link>に空きがありません。",
  ],
  next_in_line: [
    "Nothing is in its way, and it goes on when a worker comes to it.",
    "妨げるものはありません。ワーカーが取り出し次第、先へ進みます。",
  ],
});
