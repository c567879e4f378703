{{- $agent := dict "agentImage" (printf "%s:%s" .Values.image.repository .Values.image.tag) "agentPullPolicy" .Values.image.pullPolicy }}
{{- $pullSecrets := list }}
{{- range .Values.imagePullSecrets }}
{{- $pullSecrets = append $pullSecrets .name }}
{{- end }}
{{- $_ := set $agent "agentPullSecrets" $pullSecrets }}
{{- if and .Values.settings.capacity .Values.settings.autoscalingCeiling }}
{{- fail "settings.autoscalingCeiling goes by the nodes that exist, and settings.capacity does not; remove settings.capacity" }}
{{- end }}
{{- $krb5Conf := include "kubeyarn.krb5Conf" . }}
{{- $keytab := (.Values.kerberos).keytabSecret }}
{{- $tls := (.Values.tls).secret }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty $tls) }}
{{- if and (or $keytab .Values.settings.kerberos) (not (and $keytab $krb5Conf .Values.settings.kerberos)) }}
{{- fail "Kerberos logins and token renewal need all of kerberos.keytabSecret, kerberos.krb5Conf and settings.kerberos.principal" }}
{{- end }}
{{- if $krb5Conf }}
{{- $_ := set $agent "krb5ConfigMap" "kubeyarn-krb5" }}
{{- end }}
{{- $ours := dict "hadoop" $agent }}
{{- if .Values.settings.nodeManagers }}
{{- $_ := set $ours "nodeManagers" (dict "host" (printf "kubeyarn-node-managers.%s.svc" .Release.Namespace)) }}
{{- end }}
{{- $settings := mergeOverwrite $ours (merge (deepCopy .Values.settings) (dict "masterServiceAccount" "kubeyarn-master")) | toYaml }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
data:
  settings.yaml: {{ quote $settings }}
  {{- with $krb5Conf }}
  krb5.conf: {{ quote . }}
  {{- end }}
{{- range ternary list .Values.namespaces (empty $krb5Conf) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeyarn-krb5
  namespace: {{ quote . }}
  labels: {{- include "kubeyarn.labels" $ | nindent 4 }}
data:
  krb5.conf: {{ quote $krb5Conf }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  replicas: {{ if .Values.standby }}2{{ else }}1{{ end }}
  # All old pods stop first, so that an older version never takes over from a newer one.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "kubeyarn.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "kubeyarn.selector" . | fromYaml) (include "kubeyarn.labels" . | fromYaml) | toJson }}
      annotations: {{ merge (dict "kubeyarn.io/settings-checksum" (sha256sum (print $settings $krb5Conf))) .Values.podAnnotations | toJson }}
    spec:
      serviceAccountName: kubeyarn
      {{- include "kubeyarn.pod" . | nindent 6 }}
      {{- if .Values.standby }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: {matchLabels: {{ include "kubeyarn.selector" . | fromYaml | toJson }}}
      {{- end }}
      containers:
        - name: operator
          command: [kubeyarn, operator]
          args:
            - --config=/etc/kubeyarn/settings.yaml
            - --home-namespace={{ .Release.Namespace }}
            - --identity=$(POD_NAME)
            - --address=
            - --port=8088
            - --metrics-port=9090
            - --log-level={{ .Values.logLevel | default "info" }}
            {{- if $tls }}
            - --tls=/tls
            {{- end }}
            {{- if .Values.standby }}
            - --standby
            {{- end }}
            {{- if (.Values.rpc).enabled }}
            - --rpc-host=kubeyarn.{{ .Release.Namespace }}.svc
            - --proxy-host=kubeyarn-proxy.{{ .Release.Namespace }}.svc
            {{- end }}
            {{- if include "kubeyarn.keepsLogs" . }}
            - --log-server=kubeyarn-logs.{{ .Release.Namespace }}.svc:8042
            - --log-megabytes={{ int .Values.logs.containerMi }}
            - --log-spool=/spool
            {{- end }}
            {{- range .Values.namespaces }}
            - --namespace={{ . }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            {{- if $keytab }}
            - {name: KRB5_CONFIG, value: /etc/kubeyarn/krb5.conf}
            - {name: KRB5RCACHEDIR, value: /tmp}
            {{- end }}
          ports:
            - {name: http, containerPort: 8088}
            - {name: metrics, containerPort: 9090}
            {{- range $name, $port := include "kubeyarn.rpcPorts" . | fromYaml }}
            - {name: {{ $name }}, containerPort: {{ $port }}}
            {{- end }}
            {{- if .Values.settings.nodeManagers }}
            - {name: node-manager, containerPort: 8025}
            {{- end }}
          startupProbe: {httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}, periodSeconds: 1, failureThreshold: 120}
          livenessProbe: {httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}, periodSeconds: 10, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}, periodSeconds: 2, timeoutSeconds: 5}
          volumeMounts:
            - {name: settings, mountPath: /etc/kubeyarn}
            - {name: scratch, mountPath: /tmp}
            - {name: spool, mountPath: /spool}
            {{- if $keytab }}
            - {name: keytab, mountPath: /keytab, readOnly: true}
            {{- end }}
            {{- if $tls }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
          {{- include "kubeyarn.container" . | nindent 10 }}
      volumes:
        - {name: settings, configMap: {name: kubeyarn}}
        # The TLS key passes through a file, which must not reach a disk. Kerberos notes here which tickets it has seen.
        - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
        # Containers' console output waits here until the log store has it. The operator keeps it under 1 GiB.
        - {name: spool, emptyDir: {}}
        {{- with $keytab }}
        - {name: keytab, secret: {secretName: {{ quote . }}, items: [{key: keytab, path: keytab}]}}
        {{- end }}
        {{- with $tls }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  selector: {{- include "kubeyarn.selector" . | nindent 4 }}
    {{- if .Values.standby }}
    kubeyarn.io/serving: "true"
    {{- end }}
  ports:
    - {name: http, port: 8088, targetPort: http}
    - {name: metrics, port: 9090, targetPort: metrics}
    {{- range $name, $port := include "kubeyarn.rpcPorts" . | fromYaml }}
    - {name: {{ $name }}, port: {{ $port }}, targetPort: {{ $name }}}
    {{- end }}
{{- if .Values.standby }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kubeyarn
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "kubeyarn.selector" . | nindent 6 }}
{{- end }}
