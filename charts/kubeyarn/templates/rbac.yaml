{{- if has .Release.Namespace .Values.namespaces }}
{{- fail (printf "namespaces may not hold %q, the operator's own: pods there could take its rights. Install with --namespace kubeyarn-system --create-namespace." .Release.Namespace) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
{{ include "kubeyarn.grant" (dict "root" . "name" "kubeyarn" "rules" "kubeyarn.rules.cluster") }}
{{ include "kubeyarn.grant" (dict "root" . "name" "kubeyarn" "rules" "kubeyarn.rules.home" "namespace" .Release.Namespace) }}
{{- range .Values.namespaces }}
{{ include "kubeyarn.grant" (dict "root" $ "name" "kubeyarn" "rules" "kubeyarn.rules.served" "namespace" .) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeyarn-master
  namespace: {{ quote . }}
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
{{ include "kubeyarn.grant" (dict "root" $ "name" "kubeyarn-master" "rules" "kubeyarn.rules.master" "namespace" . "home" .) }}
{{- end }}
{{- range $role, $verbs := dict "view" (list "get" "list" "watch") "edit" (list "create" "update" "patch" "delete" "deletecollection") }}
---
# Whoever may {{ $role }} a namespace may {{ $role }} its applications and containers, but never write their status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeyarn-{{ $role }}
  labels:
    {{- include "kubeyarn.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [kubeyarn.io], resources: [yarnapplications, yarncontainers], verbs: {{ toJson $verbs }}}
{{- end }}
