{{- define "kubeyarn.rules.cluster" -}}
# A queue is patched to keep a finalizer on it while it is in use. Those made on demand are created and deleted.
- {apiGroups: [kubeyarn.io], resources: [yarnqueues], verbs: [get, list, watch, patch, create, delete]}
- {apiGroups: [kubeyarn.io], resources: [yarnqueues/status], verbs: [update]}
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
# A namespace that is being deleted loses its Roles, and what it has must still be ended and lose its finalizers.
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [get, list, watch, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications/status], verbs: [update]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [get, list, watch, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers/status], verbs: [update]}
# All pods are read, to learn how much of each node other people's pods leave free.
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
# These show what a namespace requires of a pod, what the pod costs, and why a kubelet does not start it.
- {apiGroups: [""], resources: [limitranges, resourcequotas, events], verbs: [get, list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
{{- if .Values.settings.nodeManagers }}
# A YarnNode is patched when someone decommissions it on the web pages.
- {apiGroups: [kubeyarn.io], resources: [yarnnodes], verbs: [get, list, watch, create, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarnnodes/status], verbs: [update]}
{{- end }}
{{- if include "kubeyarn.hasPlaceholders" . }}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], resourceNames: [kubeyarn-placeholder], verbs: [get]}
{{- end }}
{{- if (.Values.rpc).enabled }}
# These authenticate agents, check a caller's rights, and answer `kubeyarn env`. None approves or signs a certificate.
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [get, list, watch, patch]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.lease" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [kubeyarn], verbs: [get, update]}
{{- end }}

{{/* Beside each of the chart's NetworkPolicies, the operator may keep one that admits pods with hostNetwork. */}}
{{- define "kubeyarn.rules.policies" -}}
{{- range . }}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], resourceNames: [{{ . }}], verbs: [get]}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], resourceNames: [{{ . }}-nodes], verbs: [get, create, patch, delete]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.home" -}}
{{ include "kubeyarn.rules.lease" . }}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [kubeyarn-epoch, kubeyarn-ids], verbs: [get, update]}
{{- if .Values.standby }}
# The leader labels its own pod, and the Service selects by that label.
- {apiGroups: [""], resources: [pods], verbs: [patch]}
{{- end }}
{{- if include "kubeyarn.hasPlaceholders" . }}
# These are the placeholders that the autoscaler sees.
- {apiGroups: [""], resources: [pods], verbs: [create, delete]}
{{- end }}
{{- if and (.Values.rpc).enabled .Values.rpc.networkPolicies }}
{{- include "kubeyarn.rules.policies" (list "kubeyarn" "kubeyarn-logs" "kubeyarn-shuffle") }}
{{- end }}
{{- if (.Values.rpc).enabled }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, create, delete{{ if (.Values.kerberos).keytabSecret }}, patch{{ end }}]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.served" -}}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [{{ if (.Values.rpc).enabled }}create, {{ end }}delete]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [create, delete]}
- {apiGroups: [""], resources: [pods], verbs: [create, patch, delete]}
- {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
{{- if (.Values.rpc).enabled }}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- if .Values.rpc.networkPolicies }}
{{- include "kubeyarn.rules.policies" (list "kubeyarn-agents") }}
{{- end }}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.master" -}}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [get, list, watch, patch]}
{{- end }}

{{- define "kubeyarn.rules.crds" -}}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [yarnapplications.kubeyarn.io, yarncontainers.kubeyarn.io, yarnnodes.kubeyarn.io, yarnqueues.kubeyarn.io]
  verbs: [get, create, patch]
{{- end }}

{{- define "kubeyarn.rules.finalizers" -}}
# Warm pods are deleted, since they would hold their nodes' capacity for nothing.
- {apiGroups: [""], resources: [pods], verbs: [get, list, patch, delete]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers, yarnapplications], verbs: [get, list, patch]}
{{- end }}

{{- define "kubeyarn.rules.queueFinalizers" -}}
- {apiGroups: [kubeyarn.io], resources: [yarnqueues], verbs: [get, list, patch]}
{{- end }}
