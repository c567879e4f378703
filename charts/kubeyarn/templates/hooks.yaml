{{- $policy := dict "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}

{{- /* Helm installs crds/ once and never upgrades it, so this hook does. */}}
{{- if .Values.upgradeCrds }}
{{- $hook := dict "root" . "name" "kubeyarn-crds" "annotations" (merge (dict "helm.sh/hook" "pre-install,pre-upgrade") $policy) }}
{{ include "kubeyarn.hook" (merge (dict "args" (list "install-crds")) $hook) }}
{{ include "kubeyarn.grant" (merge (dict "rules" "kubeyarn.rules.crds") $hook) }}
{{- end }}

{{- /* This hook removes our finalizers. With no operator left, they would make deletions hang. */}}
{{- $hook := dict "root" . "name" "kubeyarn-uninstall" "annotations" (merge (dict "helm.sh/hook" "post-delete") $policy) }}
{{- $args := list "lift-finalizers" (print "--home-namespace=" .Release.Namespace) }}
{{- range .Values.namespaces }}
{{- $args = append $args (print "--namespace=" .) }}
{{ include "kubeyarn.grant" (merge (dict "rules" "kubeyarn.rules.finalizers" "namespace" .) $hook) }}
{{- end }}
{{ include "kubeyarn.grant" (merge (dict "rules" "kubeyarn.rules.lease" "namespace" .Release.Namespace) $hook) }}
{{ include "kubeyarn.grant" (merge (dict "rules" "kubeyarn.rules.queueFinalizers") $hook) }}
{{ include "kubeyarn.hook" (merge (dict "args" $args) $hook) }}
