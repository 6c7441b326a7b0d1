{{- define "millrace.schedulerContainer" -}}
args: [millrace, scheduler]
{{ include "millrace.environment" . }}
{{ include "millrace.heartbeatProbes" "SchedulerJob" }}
{{- end }}

{{- $container := include "millrace.schedulerContainer" . | fromYaml }}
{{- $account := print (include "millrace.name" .) "-scheduler" }}
{{- $spec := dict "serviceAccountName" $account "automountServiceAccountToken" .Values.kubernetes.enabled }}
{{- $pod := dict "root" . "component" "scheduler" "values" .Values.scheduler "container" $container "spec" $spec }}
{{ include "millrace.deployment" $pod }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "millrace.metadata" $pod | nindent 2 }}
  annotations: {{- toYaml .Values.scheduler.serviceAccountAnnotations | nindent 4 }}
