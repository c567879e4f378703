# docs/reference/chart.md describes every value, and values.schema.json refuses any other.
namespaces: [default]
image:
  repository: localhost/kubeyarn
  tag: dev
  pullPolicy: IfNotPresent
settings: {}
defaultQueue:
  create: true
  spec: {}
rpc:
  enabled: true
  tokenSubjects: []
  networkPolicies: true
  clients: []
nodeManagerService:
  type: ClusterIP
  annotations: {}
kerberos:
  keytabSecret: ""
  krb5Conf: ""
tls:
  secret: ""
shuffle:
  enabled: true
  sizeGi: 100
  sparePercent: 15
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 512Mi}
logs:
  enabled: true
  sizeGi: 20
  containerMi: 128
  retentionDays: 7
  storageClass: ""
  volume: {}
  fsGroup: 10001
  url: ""
  env: []
  serviceAccountName: ""
  resources:
    requests: {cpu: 10m, memory: 160Mi}
    limits: {memory: 512Mi}
history:
  retentionDays: 90
  sizeGi: 5
  databaseSecret: ""
metrics:
  serviceMonitor: false
  alerts: false
  dashboard: false
  labels: {}
logLevel: info
standby: false
upgradeCrds: true
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}
imagePullSecrets: []
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
