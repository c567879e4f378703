# kubectl apply -k examples/master
resources: [application.yaml]
configMapGenerator:
  - name: shell
    files: [master.py]
    options: {disableNameSuffixHash: true}
