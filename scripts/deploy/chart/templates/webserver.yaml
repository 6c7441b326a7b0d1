{{- define "millrace.webserverContainer" -}}
{{- /* The answer is 200 even while the database is away, when a restart would not help. */ -}}
{{- $check := dict "path" "/api/v2/monitor/health" "port" "http" | toJson -}}
args: [millrace, webserver, --host=0.0.0.0, --port={{ .Values.webserver.port }}]
ports:
  - { name: http, containerPort: {{ .Values.webserver.port }} }
startupProbe: { httpGet: {{ $check }}, periodSeconds: 2, timeoutSeconds: 10, failureThreshold: 150 }
readinessProbe: { httpGet: {{ $check }}, periodSeconds: 10, timeoutSeconds: 10 }
livenessProbe: { httpGet: {{ $check }}, periodSeconds: 30, timeoutSeconds: 20, failureThreshold: 10 }
lifecycle:
  # Requests keep coming until every proxy has heard that the pod is going.
  preStop:
    exec: { command: [sleep, "5"] }
{{ include "millrace.environment" . }}
{{- end }}

{{- $container := include "millrace.webserverContainer" . | fromYaml }}
{{- $pod := dict "root" . "component" "webserver" "values" .Values.webserver "container" $container }}
{{ include "millrace.deployment" $pod }}
---
apiVersion: v1
kind: Service
metadata: {{- include "millrace.metadata" $pod | nindent 2 }}
spec:
  selector: {{- include "millrace.selector" $pod | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
{{- if .Values.ingress.enabled }}
{{- $host := (urlParse (required "An ingress needs baseUrl." .Values.baseUrl)).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "millrace.metadata" $pod | nindent 2 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - { hosts: [{{ quote $host }}], secretName: {{ quote . }} }
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "millrace.name" . }}-webserver
                port: { name: http }
{{- end }}
