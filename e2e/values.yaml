# The chart's values on kind.
settings:
  # Every node reports the whole machine, which may have only two cores.
  millicoresPerVcore: 10
  maxAttempts: 10
  startGraceSeconds: 10
  stopGraceSeconds: 2
