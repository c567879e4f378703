{{- $labels := merge (include "kubeyarn.labels" . | fromYaml) ((.Values.metrics).labels | default dict) }}
{{- if (.Values.metrics).serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: kubeyarn}}
  endpoints: [{port: metrics}]
{{- end }}
{{- if (.Values.metrics).alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec: {{ .Files.Get "files/alerts.yaml" | fromYaml | toJson }}
{{- end }}
{{- if (.Values.metrics).dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeyarn-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  kubeyarn.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
