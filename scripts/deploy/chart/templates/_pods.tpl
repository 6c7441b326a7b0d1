{{- define "millrace.name" -}}
{{ .Release.Name | trunc 45 | trimSuffix "-" }}
{{- end }}

{{/* These take `root`, and the `component`'s name. */}}
{{- define "millrace.selector" -}}
app.kubernetes.io/name: millrace
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{- define "millrace.metadata" -}}
name: {{ include "millrace.name" .root }}-{{ .component }}
labels: {{- include "millrace.selector" . | nindent 2 }}
{{- end }}

{{/* A pod's metadata and spec. Also takes the component's `values`, and more for its `container` and its `spec`. */}}
{{- define "millrace.pod" -}}
{{- $all := .root.Values -}}
{{- $container := dict
  "name" .component
  "image" (required "Set image to your build of Millrace, with its tag." $all.image)
  "imagePullPolicy" $all.imagePullPolicy
  "securityContext" $all.securityContext
  "resources" .values.resources
  "volumeMounts" (append (.values.volumeMounts | default list) (dict "name" "tmp" "mountPath" "/tmp"))
-}}
{{- $spec := dict
  "automountServiceAccountToken" false
  "enableServiceLinks" false
  "imagePullSecrets" $all.imagePullSecrets
  "securityContext" $all.podSecurityContext
  "volumes" (append (.values.volumes | default list) (dict "name" "tmp" "emptyDir" dict))
  "containers" (prepend (.values.sidecars | default list) (merge (.container | default dict) $container))
-}}
{{- $chosen := pick .values "nodeSelector" "tolerations" "affinity" "terminationGracePeriodSeconds" "serviceAccountName" -}}
metadata:
  labels: {{- include "millrace.selector" . | nindent 4 }}
  annotations: {{- .values.podAnnotations | default dict | toYaml | nindent 4 }}
spec: {{- merge (.spec | default dict) $chosen $spec | toYaml | nindent 2 }}
{{- end }}

{{/* What a container needs to reach the database. Takes the root. */}}
{{- define "millrace.environment" -}}
{{- $secret := required "Set existingSecret to a Secret with the keys database-url and secret-key." .Values.existingSecret -}}
envFrom: {{- toYaml .Values.envFrom | nindent 2 }}
env:
  - name: MILLRACE_DATABASE_URL
    valueFrom:
      secretKeyRef: { name: {{ quote $secret }}, key: database-url }
  - name: MILLRACE_SECRET_KEY
    valueFrom:
      secretKeyRef: { name: {{ quote $secret }}, key: secret-key }
  {{- with .Values.baseUrl }}
  - name: MILLRACE_BASE_URL
    value: {{ quote . }}
  {{- end }}
  {{- if .Values.ingress.enabled }}
  - name: MILLRACE_TRUSTED_PROXIES
    value: {{ quote .Values.ingress.trustedProxies }}
  {{- end }}
  {{- with .Values.env }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* Probes of a process's own heartbeat, which outlast a database outage of five minutes. Takes the job type. */}}
{{- define "millrace.heartbeatProbes" -}}
{{- $command := list "millrace" "jobs" "check" "--local" "--job-type" . "--allow-multiple" "--limit" "2" | toJson -}}
startupProbe:
  exec: { command: {{ $command }} }
  periodSeconds: 5
  timeoutSeconds: 20
  failureThreshold: 60
livenessProbe:
  exec: { command: {{ $command }} }
  periodSeconds: 60
  timeoutSeconds: 20
  failureThreshold: 6
  # A process that has lost its lease has nothing to drain.
  terminationGracePeriodSeconds: 30
{{- end }}

{{/* Takes what millrace.pod does. */}}
{{- define "millrace.deployment" -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "millrace.metadata" . | nindent 2 }}
spec:
  replicas: {{ .values.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "millrace.selector" . | nindent 6 }}
  template: {{- include "millrace.pod" . | nindent 4 }}
{{- end }}
