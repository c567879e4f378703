{{- if .Values.settings.nodeManagers }}
{{- if or .Values.settings.capacity (not (.Values.rpc).enabled) }}
{{- fail "settings.nodeManagers needs rpc.enabled, and cannot go with a fixed settings.capacity" }}
{{- end }}
{{- $service := .Values.nodeManagerService | default dict }}
{{- $type := $service.type | default "ClusterIP" }}
# NodeManagers and the masters on them call this. The operator must see their own addresses, so nothing may translate those.
apiVersion: v1
kind: Service
metadata:
  name: kubeyarn-node-managers
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
  annotations: {{ $service.annotations | default dict | toJson }}
spec:
  type: {{ $type }}
  {{- if eq $type "LoadBalancer" }}
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: {{ include "kubeyarn.nodeManagerNetworks" . }}
  {{- end }}
  selector: {{- include "kubeyarn.selector" . | nindent 4 }}
    {{- if .Values.standby }}
    kubeyarn.io/serving: "true"
    {{- end }}
  ports:
    - {name: node-manager, port: 8025, targetPort: node-manager}
    - {name: scheduler, port: 8030, targetPort: scheduler}
    - {name: client, port: 8032, targetPort: client}
{{- end }}
