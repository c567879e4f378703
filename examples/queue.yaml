# A queue that fits two of these containers at a time. While the others wait, the application says why:
#   kubectl get yapp queued -o wide
apiVersion: kubeyarn.io/v1alpha1
kind: YarnQueue
metadata:
  name: small
spec:
  maximum: {memory: 128Mi}
  image: localhost/kubeyarn:dev
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: queued
spec:
  queue: small
  groups:
    - name: work
      count: 4
      resources: {memory: 64Mi, vcores: 1}
      command: [sh, -c, "echo part $KUBEYARN_INDEX; sleep 2"]
