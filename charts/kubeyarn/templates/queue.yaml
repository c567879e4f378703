{{- if .Values.defaultQueue.create }}
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: default
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec: {{ toJson .Values.defaultQueue.spec }}
{{- end }}
