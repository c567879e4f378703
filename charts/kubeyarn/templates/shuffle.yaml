{{- if and (.Values.rpc).enabled (.Values.shuffle).enabled }}
{{- $selector := dict "app.kubernetes.io/name" "kubeyarn" "app.kubernetes.io/component" "shuffle" }}
{{- $gibibytes := int .Values.shuffle.sizeGi }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kubeyarn-shuffle
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  selector: {matchLabels: {{ toJson $selector }}}
  # The new pod starts before the old one stops, since a map cannot start on a node that has no server.
  updateStrategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}
  template:
    metadata:
      labels: {{ merge (deepCopy $selector) (include "kubeyarn.labels" . | fromYaml) | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      priorityClassName: {{ .Values.priorityClassName | default "kubeyarn-shuffle" | quote }}
      # It runs wherever containers may.
      nodeSelector: {{ toJson (.Values.settings.nodeSelector | default dict) }}
      tolerations:
        {{- range .Values.settings.toleratedTaints }}
        - {key: {{ quote . }}, operator: Exists}
        {{- end }}
      containers:
        - name: shuffle
          command: [python3, -m, kubeyarn.shuffle]
          args:
            - --tracker=kubeyarn.{{ .Release.Namespace }}.svc:8031
            - --address=$(POD_IP)
            - --node=$(NODE_NAME)
            - --port=13562
            - --log-level={{ .Values.logLevel | default "info" }}
            - --folder=/maps
            - --megabytes={{ mul $gibibytes 1024 }}
            - --spare-percent={{ int .Values.shuffle.sparePercent }}
            - --keys=/keys
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports: [{name: shuffle, containerPort: 13562}]
          livenessProbe: {tcpSocket: {port: shuffle}, periodSeconds: 20, timeoutSeconds: 10}
          volumeMounts:
            - {name: maps, mountPath: /maps}
            - {name: keys, mountPath: /keys, readOnly: true}
          {{- include "kubeyarn.container" (dict "Values" (dict "image" .Values.image "resources" .Values.shuffle.resources)) | nindent 10 }}
      volumes:
        - {name: maps, emptyDir: {}}
        # The operator creates this Secret when it first starts.
        - {name: keys, secret: {secretName: kubeyarn-shuffle}}
{{- if .Values.rpc.networkPolicies }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kubeyarn-shuffle
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubeyarn.labels" . | nindent 4 }}
spec:
  podSelector: {matchLabels: {{ toJson $selector }}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: shuffle}]
      from:
        {{- include "kubeyarn.peers" . | nindent 8 }}
{{- end }}
{{- end }}
