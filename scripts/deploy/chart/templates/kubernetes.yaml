{{- define "millrace.taskPod" -}}
{{- $values := .Values.kubernetes.pod -}}
{{- $container := merge (dict "name" "base") (pick $values "env" "envFrom") -}}
{{ include "millrace.pod" (dict "root" . "component" "task" "values" $values "container" $container) }}
{{- end }}

{{- if .Values.kubernetes.enabled }}
{{- $worker := dict "root" . "component" "worker" }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "millrace.metadata" (dict "root" . "component" "task") | nindent 2 }}
data:
  pod.yaml: | {{- include "millrace.taskPod" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "millrace.metadata" $worker | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, patch, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # A WebSocket starts as a GET, and newer API servers ask for both.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "millrace.metadata" $worker | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "millrace.name" . }}-worker
subjects:
  - kind: ServiceAccount
    name: {{ include "millrace.name" . }}-worker
    namespace: {{ quote .Release.Namespace }}
{{- $scheduler := dict "root" . "component" "scheduler" }}
---
# A scheduler deletes the pod of a task that is killed while it is deferred.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "millrace.metadata" $scheduler | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "millrace.metadata" $scheduler | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "millrace.name" . }}-scheduler
subjects:
  - kind: ServiceAccount
    name: {{ include "millrace.name" . }}-scheduler
    namespace: {{ quote .Release.Namespace }}
{{- end }}
