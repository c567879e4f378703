{{- define "kubeyarn.rules.cluster" -}}
# An older operator patches each status, and it serves on under these rules until an upgrade replaces it.
# The patch of a queue is for its finalizer, while it is in use.
- {apiGroups: [kubeyarn.io], resources: [yarnqueues], verbs: [get, list, watch, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarnqueues/status], verbs: [update, patch]}
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [get, list, watch]}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications/status], verbs: [update, patch]}
# A namespace that is being deleted loses its Roles, and its containers must still be ended and let go.
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [get, list, watch, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers/status], verbs: [update, patch]}
# Also to learn what other people's pods leave of each node.
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
# To learn what a pod must be like, what it costs, and why a kubelet does not start it.
- {apiGroups: [""], resources: [limitranges, resourcequotas, events], verbs: [get, list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
{{- if (.Values.rpc).enabled }}
# To know agents, to ask what a caller may do, and to answer `kubeyarn env`. It can neither approve nor sign.
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [get, list, watch, patch]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.lease" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [kubeyarn], verbs: [get, update]}
{{- end }}

{{- define "kubeyarn.rules.home" -}}
{{ include "kubeyarn.rules.lease" . }}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [kubeyarn-epoch, kubeyarn-ids], verbs: [get, update]}
{{- if .Values.standby }}
# To move the label by which the Service finds the pod that serves.
- {apiGroups: [""], resources: [pods], verbs: [patch]}
{{- end }}
{{- if (.Values.rpc).enabled }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, create, delete]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.served" -}}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [{{ if (.Values.rpc).enabled }}create, patch, {{ end }}delete]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [create, delete]}
- {apiGroups: [""], resources: [pods], verbs: [create, patch, delete]}
- {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
{{- if (.Values.rpc).enabled }}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- end }}
{{- end }}

{{- define "kubeyarn.rules.master" -}}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [kubeyarn.io], resources: [yarnapplications], verbs: [get, list, watch, patch]}
{{- end }}

{{- define "kubeyarn.rules.crds" -}}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [yarnapplications.kubeyarn.io, yarncontainers.kubeyarn.io, yarnqueues.kubeyarn.io]
  verbs: [get, create, patch]
{{- end }}

{{- define "kubeyarn.rules.finalizers" -}}
- {apiGroups: [""], resources: [pods], verbs: [get, list, patch]}
- {apiGroups: [kubeyarn.io], resources: [yarncontainers], verbs: [get, list, patch]}
{{- end }}

{{- define "kubeyarn.rules.queueFinalizers" -}}
- {apiGroups: [kubeyarn.io], resources: [yarnqueues], verbs: [get, list, patch]}
{{- end }}
