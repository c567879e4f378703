# The chart's values on kind.
settings:
  # Every node reports the whole machine, which may have only two cores.
  millicoresPerVcore: 10
  maxAttempts: 10
  startGraceSeconds: 10
  stopGraceSeconds: 2
  preemptionWaitSeconds: 3
  nodeExpirySeconds: 1
  maxContainer: {memory: 1Ti, vcores: 4}
  hadoop:
    proxyUsers: [{serviceAccount: default/gateway, users: [analyst], groups: [analysts]}]
# kind's kubelets evict nothing for lack of disk.
shuffle: {sparePercent: 0}
