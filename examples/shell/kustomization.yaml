# kubectl apply -k examples/shell
resources: [application.yaml]
configMapGenerator:
  - name: shell
    files: [master.py]
    options: {disableNameSuffixHash: true}
