{{- define "millrace.workerContainer" -}}
args:
  - millrace
  - worker
  - --slots={{ .Values.worker.slots }}
  {{- with .Values.worker.queues }}
  - {{ printf "--queues=%s" (join "," .) | quote }}
  {{- end }}
  {{- if .Values.kubernetes.enabled }}
  - --executors=local,kubernetes
  - --pod-template=/etc/millrace/pod.yaml
  - --pod-start-timeout={{ .Values.kubernetes.startTimeoutSeconds }}
  {{- end }}
{{ include "millrace.environment" . }}
{{ include "millrace.heartbeatProbes" "WorkerJob" }}
{{- end }}

{{- $name := include "millrace.name" . }}
{{- $values := deepCopy .Values.worker }}
{{- $spec := dict "serviceAccountName" (print $name "-worker") }}
{{- if .Values.kubernetes.enabled }}
  {{- $volume := dict "name" "pod-template" "configMap" (dict "name" (print $name "-task")) }}
  {{- $mount := dict "name" "pod-template" "mountPath" "/etc/millrace" "readOnly" true }}
  {{- /* A worker reads the template when it starts, so a new one must replace the workers. */}}
  {{- $checksum := dict "checksum/pod-template" (include "millrace.taskPod" . | sha256sum) }}
  {{- $_ := set $values "volumes" (append ($values.volumes | default list) $volume) }}
  {{- $_ = set $values "volumeMounts" (append ($values.volumeMounts | default list) $mount) }}
  {{- $_ = set $values "podAnnotations" (merge $checksum ($values.podAnnotations | default dict)) }}
  {{- $_ = set $spec "automountServiceAccountToken" true }}
{{- end }}
{{- $container := include "millrace.workerContainer" . | fromYaml }}
{{- $pod := dict "root" . "component" "worker" "values" $values "container" $container "spec" $spec }}
{{ include "millrace.deployment" $pod }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "millrace.metadata" $pod | nindent 2 }}
  annotations: {{- toYaml .Values.worker.serviceAccountAnnotations | nindent 4 }}
