{{- if include "kubeyarn.keepsLogs" . }}
{{- $logs := .Values.logs }}
{{- $selector := dict "app.kubernetes.io/name" "kubeyarn" "app.kubernetes.io/component" "logs" }}
{{- $volume := include "kubeyarn.logVolume" . | fromYaml }}
{{- $history := merge (deepCopy (.Values.history | default dict)) (dict "sizeGi" 5 "retentionDays" 90) }}
{{- /* OpenShift gives each namespace a group of its own, and refuses any other. */}}
{{- $fsGroup := ternary $logs.fsGroup 10001 (hasKey $logs "fsGroup") | int }}
{{- $group := dict "fsGroupChangePolicy" "OnRootMismatch" }}
{{- if and $fsGroup (not (.Capabilities.APIVersions.Has "security.openshift.io/v1")) }}
{{- $_ := set $group "fsGroup" $fsGroup }}
{{- end }}
{{- if and $logs.url $logs.volume $history.databaseSecret }}
{{- fail "with logs.url and history.databaseSecret, nothing is stored on logs.volume; remove it" }}
{{- end }}
{{- /* On a volume that it shares with the logs, the history takes at most half. */}}
{{- $historyMi := mul (int $history.sizeGi) 900 }}
{{- if not (or $logs.url $history.databaseSecret) }}
{{- $historyMi = min $historyMi (mul (int $logs.sizeGi) 450) }}
{{- end }}
{{- if and (not $logs.volume) $volume.persistentVolumeClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $volume.persistentVolumeClaim.claimName }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $logs.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: {requests: {storage: {{ int (ternary $logs.sizeGi $history.sizeGi (empty $logs.url)) }}Gi}}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeyarn-logs
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {{ toJson $selector }}}
  template:
    metadata:
      labels: {{ merge (deepCopy $selector) (include "kubeyarn.labels" . | fromYaml) | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      serviceAccountName: {{ quote $logs.serviceAccountName }}
      {{- merge (dict "securityContext" $group) (include "kubeyarn.pod" . | fromYaml) | toYaml | nindent 6 }}
      containers:
        - name: logs
          command: [python3, -m, kubeyarn.logs]
          args:
            - --address=$(POD_IP)
            - --port=8042
            - --log-level={{ .Values.logLevel | default "info" }}
            - {{ print "--store=" ($logs.url | default "/logs") | quote }}
            # This is less than the volume's size, since a file system needs some space for itself.
            - --megabytes={{ mul (int $logs.sizeGi) 900 }}
            - --file-megabytes={{ int $logs.containerMi }}
            - --days={{ int $logs.retentionDays }}
            - {{ if $history.databaseSecret }}--history-uri=/database/uri{{ else }}--history-folder=/logs/history{{ end }}
            - --history-megabytes={{ $historyMi }}
            - --history-days={{ int $history.retentionDays }}
            - --key=/keys/key
            {{- if (.Values.tls).secret }}
            - --tls=/tls
            {{- end }}
          env: {{ concat (list (dict "name" "POD_IP" "valueFrom" (dict "fieldRef" (dict "fieldPath" "status.podIP")))) $logs.env | toJson }}
          ports: [{name: logs, containerPort: 8042}]
          startupProbe: {tcpSocket: {port: logs}, periodSeconds: 1, failureThreshold: 120}
          livenessProbe: {tcpSocket: {port: logs}, periodSeconds: 20, timeoutSeconds: 10}
          volumeMounts:
            - {name: logs, mountPath: /logs}
            - {name: scratch, mountPath: /tmp}
            - {name: keys, mountPath: /keys, readOnly: true}
            {{- if $history.databaseSecret }}
            - {name: database, mountPath: /database, readOnly: true}
            {{- end }}
            {{- if (.Values.tls).secret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
          {{- include "kubeyarn.container" (dict "Values" (dict "image" .Values.image "resources" $logs.resources)) | nindent 10 }}
      volumes:
        - {{ merge (dict "name" "logs") $volume | toJson }}
        - {name: scratch, emptyDir: {}}
        # The operator creates this Secret when it first starts.
        - {name: keys, secret: {secretName: kubeyarn-logs}}
        {{- with $history.databaseSecret }}
        # It is optional, so that logs are kept even while it is missing.
        - {name: database, secret: {secretName: {{ quote . }}, optional: true}}
        {{- end }}
        {{- with (.Values.tls).secret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: kubeyarn-logs
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  selector: {{ toJson $selector }}
  ports: [{name: logs, port: 8042, targetPort: logs}]
{{- if .Values.rpc.networkPolicies }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kubeyarn-logs
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  podSelector: {matchLabels: {{ toJson $selector }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: logs}]
      from:
        - podSelector: {matchLabels: {{ include "kubeyarn.selector" . | fromYaml | toJson }}}
        {{- include "kubeyarn.peers" . | nindent 8 }}
{{- end }}
{{- end }}
