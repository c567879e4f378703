{{- if (.Values.rpc).enabled }}
# `kubeyarn env` needs this to get a token. A token allows only what RBAC on YarnApplications or an ACL allows its user.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeyarn-token
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
rules:
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create, get]}
---
# This lets `kubeyarn` reach the web port through the API server. The web port still asks for a token.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeyarn-web
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [services/proxy], resourceNames: ["kubeyarn:http", "https:kubeyarn:http"], verbs: [get, create, update]}
---
# A master's web page accepts proxied requests only from the addresses that this Service resolves to.
apiVersion: v1
kind: Service
metadata:
  name: kubeyarn-proxy
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "kubeyarn.selector" . | nindent 4 }}
{{- with .Values.rpc.tokenSubjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeyarn-web
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeyarn-web}
subjects: {{ toJson . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeyarn-token
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeyarn-token}
subjects: {{ toJson . }}
{{- end }}
{{- range .Values.namespaces }}
---
# This makes masters' host names resolve.
apiVersion: v1
kind: Service
metadata:
  name: kubeyarn-hosts
  namespace: {{ quote . }}
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {kubeyarn.io/host-name: "true"}
{{- end }}
{{- if .Values.rpc.networkPolicies }}
---
# Hadoop RPC need not be encrypted, so these policies limit who can connect. They do not apply to a port-forward.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "kubeyarn.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}, {port: metrics}]
    - ports: [{port: tracker}]
      from: [{podSelector: {matchLabels: {app.kubernetes.io/component: shuffle}}}]
    {{- if .Values.settings.nodeManagers }}
    - ports: [{port: node-manager}]
      from:
        {{- range include "kubeyarn.nodeManagerNetworks" . | fromJsonArray }}
        - {ipBlock: {cidr: {{ quote . }}}}
        {{- end }}
    {{- end }}
    - ports: [{port: client}, {port: scheduler}, {port: tracker}]
      from:
        {{- include "kubeyarn.peers" . | nindent 8 }}
{{- range .Values.namespaces }}
---
# Frameworks listen on ports of their own choosing, so this cannot name any.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kubeyarn-agents
  namespace: {{ quote . }}
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
spec:
  podSelector: {matchLabels: {kubeyarn.io/agent: "true"}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
        # The operator connects for masters' web pages, and for the logs of running containers.
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ $.Release.Namespace | quote }}}}
          podSelector: {matchLabels: {{ include "kubeyarn.selector" $ | fromYaml | toJson }}}
        {{- include "kubeyarn.outsiders" $ | nindent 8 }}
{{- end }}
{{- end }}
{{- end }}
