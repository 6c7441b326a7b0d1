{{- define "millrace.schedulerContainer" -}}
args: [millrace, scheduler]
{{ include "millrace.environment" . }}
{{ include "millrace.heartbeatProbes" "SchedulerJob" }}
{{- end }}

{{- $container := include "millrace.schedulerContainer" . | fromYaml }}
{{ include "millrace.deployment" (dict "root" . "component" "scheduler" "values" .Values.scheduler "container" $container) }}
