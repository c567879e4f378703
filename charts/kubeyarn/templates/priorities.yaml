{{- if and (.Values.rpc).enabled (.Values.shuffle).enabled (not .Values.priorityClassName) }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: kubeyarn-shuffle
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
description: A shuffle server must start on a node that is already full, and is evicted after the pods that need it.
value: 1000000
{{- end }}
{{- if include "kubeyarn.hasPlaceholders" . }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: kubeyarn-placeholder
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
description: Placeholders give way to all other pods. This is the lowest priority that wakes Cluster Autoscaler.
value: -10
preemptionPolicy: Never
{{- end }}
