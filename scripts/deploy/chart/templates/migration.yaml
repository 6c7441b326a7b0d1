{{- $container := include "millrace.environment" . | fromYaml -}}
{{- $_ := set $container "args" (list "millrace" "db" "migrate") -}}
{{- $pod := dict "root" . "component" "migration" "values" .Values.migration "container" $container "spec" (dict "restartPolicy" "Never") -}}
apiVersion: batch/v1
kind: Job
metadata: {{- include "millrace.metadata" $pod | nindent 2 }}
  annotations:
    # Nothing else is installed or replaced unless this succeeds.
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  activeDeadlineSeconds: {{ int .Values.migration.timeoutSeconds }}
  template: {{- include "millrace.pod" $pod | nindent 4 }}
