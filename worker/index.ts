// What DAG authors import from "millrace". Runners load this too, so it must stay light.
export { bash, type BashOptions } from "./operators/bash/index.ts";
export { externalTaskSensor, type ExternalTaskSensorOptions } from "./operators/dags/external-task.ts";
export { triggerDagRun, type TriggerDagRunOptions } from "./operators/dags/trigger.ts";
export { branchDateTime, branchDayOfWeek, empty, latestOnly } from "./operators/flow/index.ts";
export type { BranchDateTimeOptions, BranchDayOfWeekOptions } from "./operators/flow/index.ts";
export { fileSensor, type FileSensorOptions } from "./operators/sensors/file.ts";
export { dateTimeSensor, timeDeltaSensor, timeSensor, waitSensor } from "./operators/sensors/time.ts";
export { approval, type ApprovalContext, type ApprovalOptions, type Decision } from "./sdk/approval.ts";
export { waitAsAsked } from "./sdk/asked-wait.ts";
export { context, type CallbackContext, type Context, type DagCallbackContext } from "./sdk/context.ts";
export { dag, type DagTools } from "./sdk/dag.ts";
export type { DagDefinition } from "./sdk/definition.ts";
export { chain, chainLinear, label, type Label, type Linkable, type Step } from "./sdk/dependencies.ts";
export { toMilliseconds } from "./sdk/durations.ts";
export { defer, fail, skip, type DeferOptions, type WatchOptions } from "./sdk/endings.ts";
export type { Json, TriggerRule } from "./sdk/graph.ts";
export { group, type Group } from "./sdk/group.ts";
export type { Task, TeardownOptions } from "./sdk/handle.ts";
export { connectionError, flagOf, importPeer } from "./sdk/integration.ts";
export type { Deadline, LateOptions, SlowOptions } from "./sdk/lateness.ts";
export { cross, zip, type Combination, type Item, type Mappable } from "./sdk/mapping.ts";
export type { Markup, TextPiece } from "./sdk/markup.ts";
export { defineNotifier, type AnyCallbackContext, type Notifier, type NotifierSpec } from "./sdk/notifier.ts";
export { defineOperator, type Operator, type OperatorSpec } from "./sdk/operator.ts";
export type { OptionSpec } from "./sdk/option-specs.ts";
export type {
  DagOptions,
  ExecutorConfig,
  GroupOptions,
  KeyLimit,
  Overlap,
  RateLimit,
  Span,
  TaskOptions,
} from "./sdk/options.ts";
export { param, type Param, type ParamSchema } from "./sdk/params.ts";
export { parseJson, type ParseJsonOptions } from "./sdk/parse-json.ts";
export { literal, variable, type Code, type Input, type Output, type Reference } from "./sdk/references.ts";
export { allOf, anyOf, asset, assetsOrTime, dates } from "./sdk/schedule.ts";
export type {
  Asset,
  AssetCondition,
  Moment,
  Schedule,
  ScheduleOptions,
  Timetable,
  TimetableRun,
} from "./sdk/schedule.ts";
export * from "./sdk/schedule/business.ts";
export type { Connection, SecretsBackend } from "./sdk/secrets.ts";
export { defineSensor, type SensorOptions, type SensorSpec } from "./sdk/sensor.ts";
export { sqlTokens, type SqlDialect, type SqlLexing, type SqlToken } from "./sdk/sql-tokens.ts";
export { branch, sensor, shortCircuit, task, type BranchChoice, type TaskDefinition } from "./sdk/task.ts";
