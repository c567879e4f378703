{{- define "kubeyarn.labels" -}}
app.kubernetes.io/name: kubeyarn
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* These labels select the operator's pods. */}}
{{- define "kubeyarn.selector" -}}
app.kubernetes.io/name: kubeyarn
app.kubernetes.io/component: operator
{{- end }}

{{/* The ports that the operator's pod and its Service have for RPC, by name. */}}
{{- define "kubeyarn.rpcPorts" -}}
{{- if (.Values.rpc).enabled }}
client: 8032
scheduler: 8030
tracker: 8031
{{- end }}
{{- end }}

{{/* These peers outside the served namespaces may connect: the listed clients, and the machines of NodeManagers. */}}
{{- define "kubeyarn.outsiders" -}}
{{- range .Values.rpc.clients }}
- {{ toJson . }}
{{- end }}
{{- range include "kubeyarn.nodeManagerNetworks" . | fromJsonArray }}
- {ipBlock: {cidr: {{ quote . }}}}
{{- end }}
{{- end }}

{{/* These peers may reach the RPC ports, the log server and the shuffle servers. */}}
{{- define "kubeyarn.peers" -}}
- namespaceSelector:
    matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: {{ toJson .Values.namespaces }}}]
{{- include "kubeyarn.outsiders" . }}
{{- end }}

{{/* The NodeManagers' networks. A bare address gets a prefix length, because Kubernetes requires one. */}}
{{- define "kubeyarn.nodeManagerNetworks" -}}
{{- $networks := list }}
{{- range (.Values.settings.nodeManagers).addresses }}
{{- $networks = append $networks (ternary . (print . (ternary "/128" "/32" (contains ":" .))) (contains "/" .)) }}
{{- end }}
{{- toJson $networks }}
{{- end }}

{{- define "kubeyarn.keepsLogs" -}}
{{- if and (.Values.rpc).enabled (.Values.logs).enabled }}true{{ end }}
{{- end }}

{{/* Placeholders ask an autoscaler for nodes, and keep those that have shuffle output. */}}
{{- define "kubeyarn.hasPlaceholders" -}}
{{- if or (.Values.rpc).enabled .Values.settings.autoscalingCeiling }}true{{ end }}
{{- end }}

{{/* The text of krb5.conf, without what an editor on Windows adds. */}}
{{- define "kubeyarn.krb5Conf" -}}
{{- $text := (.Values.kerberos).krb5Conf | default "" | trimPrefix "\ufeff" | replace "\r\n" "\n" }}
{{- if regexMatch "(?m)^\\s*include(dir)?\\s" $text }}
{{- fail "kerberos.krb5Conf includes other files, which pods do not have; put their text in place of each include or includedir line" }}
{{- end }}
{{- if and $text (not (regexMatch "(?m)^\\s*\\[\\w+\\]" $text)) }}
{{- fail "kerberos.krb5Conf must be the text of a krb5.conf in UTF-8; give it with --set-file" }}
{{- end }}
{{- $text }}
{{- end }}

{{/*
The log server's volume. By default it is a PersistentVolumeClaim, and the install fails if the cluster has no
StorageClass that could bind it. `helm template` cannot see the cluster, so it skips that check.
*/}}
{{- define "kubeyarn.logVolume" -}}
{{- $classes := lookup "storage.k8s.io/v1" "StorageClass" "" "" }}
{{- /* A claim cannot shrink, so the smaller one that has only the history has a name of its own. */}}
{{- $claim := ternary "kubeyarn-logs" "kubeyarn-history" (empty .Values.logs.url) }}
{{- $isMet := or (empty $classes) .Values.logs.storageClass (lookup "v1" "PersistentVolumeClaim" .Release.Namespace $claim) }}
{{- range $classes.items }}
{{- $isMet = or $isMet (eq (dig "metadata" "annotations" "storageclass.kubernetes.io/is-default-class" "" .) "true") }}
{{- end }}
{{- if .Values.logs.volume }}
{{ toYaml .Values.logs.volume }}
{{- else if and .Values.logs.url (.Values.history).databaseSecret }}
emptyDir: {}
{{- else if $isMet }}
persistentVolumeClaim: {claimName: {{ $claim }}}
{{- else }}
{{- fail "the cluster has no default StorageClass for containers' logs and the history. Set logs.storageClass or logs.volume; or both logs.url and history.databaseSecret; or logs.enabled=false to keep none; or --set-json 'logs.volume={\"emptyDir\":{}}' to keep them only as long as the log server's pod." }}
{{- end }}
{{- end }}

{{/* The fields that the operator's pod and the hooks' pods share. They satisfy Pod Security `restricted`. */}}
{{- define "kubeyarn.pod" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $name, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ $name }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "kubeyarn.container" -}}
image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{ toJson .Values.resources }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/*
A role and its binding to the service account of the same name.
Takes `root`, `name` and `rules`; `namespace` unless it is cluster-wide; `home` if the account is not the release's;
and `annotations`.
*/}}
{{- define "kubeyarn.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- range $suffix := list "" "Binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}{{ $suffix }}
metadata:
  name: {{ $.name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "kubeyarn.labels" $.root | nindent 4 }}
  {{- with $.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- if $suffix }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $.name }}, namespace: {{ $.home | default $.root.Release.Namespace | quote }}}
{{- else }}
rules: {{- include $.rules $.root | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* A hook's Job and its own short-lived account. Takes `root`, `name`, `annotations` and `args`. */}}
{{- define "kubeyarn.hook" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" .root | nindent 4 }}
  annotations: {{ toJson .annotations }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" .root | nindent 4 }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") .annotations | toJson }}
spec:
  backoffLimit: 2
  template:
    metadata:
      # A service mesh's sidecar would never exit, and so the Job would never end.
      labels: {{- include "kubeyarn.labels" .root | nindent 8 }}
        sidecar.istio.io/inject: "false"
      annotations: {{ merge (dict "linkerd.io/inject" "disabled") .root.Values.podAnnotations | toJson }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ .name }}
      {{- include "kubeyarn.pod" .root | nindent 6 }}
      containers:
        - name: hook
          command: [kubeyarn]
          args: {{ toJson .args }}
          {{- include "kubeyarn.container" .root | nindent 10 }}
{{- end }}
