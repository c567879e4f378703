# You are the master. The application runs until you end it:
#   kubectl patch ycon server --type merge -p '{"spec": {"stop": true}}'
#   kubectl patch yapp by-hand --type merge -p '{"spec": {"finish": {"finalStatus": "SUCCEEDED"}}}'
apiVersion: kubeyarn.io/v1alpha1
kind: YarnApplication
metadata:
  name: by-hand
spec:
  image: localhost/kubeyarn:dev
  unmanaged: true
  lifetime: 1h
---
apiVersion: kubeyarn.io/v1alpha1
kind: YarnContainer
metadata:
  name: server
spec:
  application: by-hand
  resources: {memory: 64Mi, vcores: 1}
  env:
    - {name: PORT, value: "8000"}
  command: [sh, -c, "exec python3 -m http.server $PORT --directory /tmp"]
