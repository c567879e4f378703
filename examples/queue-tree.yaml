# Two teams share 512 MB. Each is guaranteed half, and may borrow the rest until the other wants it back.
#   kubectl get yq
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: analytics
spec:
  guarantee: {memory: 512Mi}
  maximum: {memory: 512Mi}
  image: localhost/kubeyarn:dev
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: nightly
spec:
  parent: analytics
  guarantee: {percent: 50}
  maxParallelApplications: 2
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: adhoc
spec:
  parent: analytics
  guarantee: {percent: 50}
  ordering: Fair
  maxLifetime: 1h
