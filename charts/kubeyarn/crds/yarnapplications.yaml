# Written by `make generate`; change the models instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yarnapplications.kubeyarn.io
spec:
  group: kubeyarn.io
  scope: Namespaced
  names:
    kind: YarnApplication
    plural: yarnapplications
    singular: yarnapplication
    shortNames:
    - yapp
    categories:
    - yarn
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Id
      type: string
      jsonPath: .status.applicationId
    - name: Queue
      type: string
      jsonPath: .status.queue
    - name: State
      type: string
      jsonPath: .status.state
    - name: Final
      type: string
      jsonPath: .status.finalStatus
    - name: Attempt
      type: integer
      jsonPath: .status.attempt
      priority: 1
    - name: Pending
      type: integer
      jsonPath: .status.containers.pending
    - name: Running
      type: integer
      jsonPath: .status.containers.running
    - name: Diagnostics
      type: string
      jsonPath: .status.diagnostics
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    selectableFields:
    - jsonPath: .spec.queue
    - jsonPath: .status.queue
    - jsonPath: .status.state
    - jsonPath: .status.applicationId
    - jsonPath: .status.retired
    schema:
      openAPIV3Schema:
        type: object
        description: 'An application: containers that run in a queue, and a master that asks for them.'
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to run. It needs exactly one of `groups`, `master` and `unmanaged`.
            type: object
            x-kubernetes-validations:
            - fieldPath: .podTemplate.spec
              message: has a null, with which Kubernetes 1.33 would refuse every update; remove the fields that are null
              rule: '!(has(self.podTemplate) && has(self.podTemplate.spec)) || self.podTemplate.spec == self.podTemplate.spec'
            - message: 'needs exactly one of groups, master and unmanaged: true; keep one of them'
              rule: '[has(self.groups), has(self.master), self.unmanaged].filter(mode, mode).size() == 1'
            - fieldPath: .groups
              message: groups cannot be added, removed or renamed; change a count, or delete the application and apply it
                again
              rule: has(self.groups) == has(oldSelf.groups) && (!has(self.groups) || size(self.groups) == size(oldSelf.groups)
                && self.groups.all(new, oldSelf.groups.exists(old, old.name == new.name)))
            - fieldPath: .kill
              message: cannot be taken back; delete the application and apply it again
              rule: self.kill || !oldSelf.kill
            - fieldPath: .finish
              message: is final once set; delete the application and apply it again
              rule: '!has(oldSelf.finish) || (has(self.finish) ? has(oldSelf.finish) && self.finish == oldSelf.finish : !(has(oldSelf.finish)))'
            - fieldPath: .finish
              message: is for a master to set; groups have none
              rule: '!has(self.groups) || !has(self.finish)'
            - fieldPath: .report
              message: is for a master to set; groups have none
              rule: '!has(self.groups) || !has(self.report)'
            - fieldPath: .protocol
              message: Hadoop needs a master, which reports and finishes over RPC; remove groups, report and finish
              rule: self.protocol != 'Hadoop' || !has(self.groups) && !has(self.finish) && !has(self.report)
            - fieldPath: .master.command
              message: must name a program, such as [sh, -c, "echo hello"]
              rule: self.protocol == 'Hadoop' || !has(self.master) || has(self.master.command)
            - fieldPath: .maxAttempts
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || !has(self.maxAttempts)
            - fieldPath: .attemptFailuresValidityInterval
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || !has(self.attemptFailuresValidityInterval)
            - fieldPath: .keepContainersAcrossAttempts
              message: 'needs a master: only a master is retried'
              rule: has(self.master) || self.protocol == 'Hadoop' || !has(self.keepContainersAcrossAttempts)
            - fieldPath: .nodeLabel
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.nodeLabel) ? has(oldSelf.nodeLabel) && self.nodeLabel == oldSelf.nodeLabel : !(has(oldSelf.nodeLabel))'
            - fieldPath: .image
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !(has(oldSelf.image))'
            - fieldPath: .podTemplate
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.podTemplate) && has(self.podTemplate.metadata) && has(self.podTemplate.metadata.labels) ? has(oldSelf.podTemplate)
                && has(oldSelf.podTemplate.metadata) && has(oldSelf.podTemplate.metadata.labels) && self.podTemplate.metadata.labels
                == oldSelf.podTemplate.metadata.labels : !(has(oldSelf.podTemplate) && has(oldSelf.podTemplate.metadata) &&
                has(oldSelf.podTemplate.metadata.labels))'
            - fieldPath: .podTemplate
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.podTemplate) && has(self.podTemplate.metadata) && has(self.podTemplate.metadata.annotations)
                ? has(oldSelf.podTemplate) && has(oldSelf.podTemplate.metadata) && has(oldSelf.podTemplate.metadata.annotations)
                && self.podTemplate.metadata.annotations == oldSelf.podTemplate.metadata.annotations : !(has(oldSelf.podTemplate)
                && has(oldSelf.podTemplate.metadata) && has(oldSelf.podTemplate.metadata.annotations))'
            - fieldPath: .podTemplate
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.podTemplate) && has(self.podTemplate.spec) ? has(oldSelf.podTemplate) && has(oldSelf.podTemplate.spec)
                && self.podTemplate.spec == oldSelf.podTemplate.spec : !(has(oldSelf.podTemplate) && has(oldSelf.podTemplate.spec))'
            - fieldPath: .master
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.master) ? has(oldSelf.master) && self.master == oldSelf.master : !(has(oldSelf.master))'
            - fieldPath: .unmanaged
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.unmanaged) ? has(oldSelf.unmanaged) && self.unmanaged == oldSelf.unmanaged : !(has(oldSelf.unmanaged))'
            - fieldPath: .protocol
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.protocol) ? has(oldSelf.protocol) && self.protocol == oldSelf.protocol : !(has(oldSelf.protocol))'
            - fieldPath: .maxAttempts
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.maxAttempts) ? has(oldSelf.maxAttempts) && self.maxAttempts == oldSelf.maxAttempts : !(has(oldSelf.maxAttempts))'
            - fieldPath: .attemptFailuresValidityInterval
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.attemptFailuresValidityInterval) ? has(oldSelf.attemptFailuresValidityInterval) && self.attemptFailuresValidityInterval
                == oldSelf.attemptFailuresValidityInterval : !(has(oldSelf.attemptFailuresValidityInterval))'
            - fieldPath: .keepContainersAcrossAttempts
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.keepContainersAcrossAttempts) ? has(oldSelf.keepContainersAcrossAttempts) && self.keepContainersAcrossAttempts
                == oldSelf.keepContainersAcrossAttempts : !(has(oldSelf.keepContainersAcrossAttempts))'
            - fieldPath: .applicationName
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.applicationName) ? has(oldSelf.applicationName) && self.applicationName == oldSelf.applicationName
                : !(has(oldSelf.applicationName))'
            - fieldPath: .userName
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.userName) ? has(oldSelf.userName) && self.userName == oldSelf.userName : !(has(oldSelf.userName))'
            - fieldPath: .acls
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.acls) ? has(oldSelf.acls) && self.acls == oldSelf.acls : !(has(oldSelf.acls))'
            - fieldPath: .applicationType
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.applicationType) ? has(oldSelf.applicationType) && self.applicationType == oldSelf.applicationType
                : !(has(oldSelf.applicationType))'
            - fieldPath: .tags
              message: cannot be changed; delete the application and apply it again
              rule: 'has(self.tags) ? has(oldSelf.tags) && self.tags == oldSelf.tags : !(has(oldSelf.tags))'
            properties:
              queue:
                default: default
                description: The YarnQueue to run in, which must be a leaf. Changing it moves the application with its containers.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                  rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
              nodeLabel:
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                  rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                description: The node label of containers that name none. If unset, the queue's default applies.
              image:
                maxLength: 512
                type: string
                x-kubernetes-validations:
                - message: must be an image reference with no white space, such as busybox:1.37
                  rule: self.matches('^[!-~]+$')
                description: The image of containers that name none. If unset, the queue's image is used.
              podTemplate:
                type: object
                description: 'Additions to every pod, such as volumes, tolerations and sidecars.


                  A template may use only what is on the allow-list, and what its queue lists under `spec.allow`.'
                properties:
                  metadata:
                    nullable: true
                    type: object
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        maxProperties: 256
                        nullable: true
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        maxProperties: 256
                        nullable: true
                        type: object
                      creationTimestamp:
                        maxLength: 253
                        nullable: true
                        type: string
                      generateName:
                        maxLength: 253
                        nullable: true
                        type: string
                      name:
                        maxLength: 253
                        nullable: true
                        type: string
                      namespace:
                        maxLength: 253
                        nullable: true
                        type: string
                  spec:
                    nullable: true
                    type: object
                    properties:
                      activeDeadlineSeconds:
                        nullable: true
                        type: integer
                      affinity:
                        nullable: true
                        type: object
                        properties:
                          nodeAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                  properties:
                                    preference:
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchFields:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                nullable: true
                                required:
                                - nodeSelectorTerms
                                type: object
                                properties:
                                  nodeSelectorTerms:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchFields:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                          podAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                  properties:
                                    podAffinityTerm:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - topologyKey
                                  type: object
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    matchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    mismatchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    namespaceSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    namespaces:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    topologyKey:
                                      type: string
                          podAntiAffinity:
                            nullable: true
                            type: object
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                  properties:
                                    podAffinityTerm:
                                      required:
                                      - topologyKey
                                      type: object
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        matchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        mismatchLabelKeys:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        namespaceSelector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        namespaces:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        topologyKey:
                                          type: string
                                    weight:
                                      type: integer
                              requiredDuringSchedulingIgnoredDuringExecution:
                                maxItems: 64
                                nullable: true
                                type: array
                                items:
                                  required:
                                  - topologyKey
                                  type: object
                                  properties:
                                    labelSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    matchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    mismatchLabelKeys:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    namespaceSelector:
                                      nullable: true
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - key
                                            - operator
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                maxItems: 256
                                                nullable: true
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 64
                                          nullable: true
                                          type: object
                                    namespaces:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    topologyKey:
                                      type: string
                      automountServiceAccountToken:
                        nullable: true
                        type: boolean
                      containers:
                        maxItems: 16
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            args:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            command:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            env:
                              maxItems: 256
                              nullable: true
                              type: array
                              items:
                                required:
                                - name
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    type: object
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      fileKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      secretKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                            envFrom:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: object
                                properties:
                                  configMapRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              type: object
                              properties:
                                postStart:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                preStop:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                stopSignal:
                                  nullable: true
                                  type: string
                            livenessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            name:
                              type: string
                            ports:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - containerPort
                                type: object
                                properties:
                                  containerPort:
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                            readinessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            resizePolicy:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                            resources:
                              nullable: true
                              type: object
                              properties:
                                claims:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - action
                                type: object
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    required:
                                    - operator
                                    type: object
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        maxItems: 256
                                        nullable: true
                                        type: array
                                        items:
                                          type: integer
                            securityContext:
                              nullable: true
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                capabilities:
                                  nullable: true
                                  type: object
                                  properties:
                                    add:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                seccompProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                windowsOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                            startupProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - devicePath
                                - name
                                type: object
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                            volumeMounts:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - mountPath
                                - name
                                type: object
                                properties:
                                  bindMountOptions:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      type: string
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                            workingDir:
                              nullable: true
                              type: string
                      dnsConfig:
                        nullable: true
                        type: object
                        properties:
                          nameservers:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: string
                          options:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  nullable: true
                                  type: string
                                value:
                                  nullable: true
                                  type: string
                          searches:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: string
                      dnsPolicy:
                        nullable: true
                        type: string
                      enableServiceLinks:
                        nullable: true
                        type: boolean
                      ephemeralContainers:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                      evictionResponders:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          - priority
                          type: object
                          properties:
                            name:
                              type: string
                            priority:
                              type: integer
                      hostAliases:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - ip
                          type: object
                          properties:
                            hostnames:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: string
                            ip:
                              type: string
                      hostIPC:
                        nullable: true
                        type: boolean
                      hostNetwork:
                        nullable: true
                        type: boolean
                      hostPID:
                        nullable: true
                        type: boolean
                      hostUsers:
                        nullable: true
                        type: boolean
                      hostname:
                        nullable: true
                        type: string
                      hostnameOverride:
                        nullable: true
                        type: string
                      imagePullSecrets:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              nullable: true
                              type: string
                      initContainers:
                        maxItems: 16
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            args:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            command:
                              maxItems: 1024
                              nullable: true
                              type: array
                              items:
                                type: string
                            env:
                              maxItems: 256
                              nullable: true
                              type: array
                              items:
                                required:
                                - name
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    nullable: true
                                    type: string
                                  valueFrom:
                                    nullable: true
                                    type: object
                                    properties:
                                      configMapKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      fileKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      secretKeyRef:
                                        nullable: true
                                        required:
                                        - key
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                            envFrom:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: object
                                properties:
                                  configMapRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                                  prefix:
                                    nullable: true
                                    type: string
                                  secretRef:
                                    nullable: true
                                    type: object
                                    properties:
                                      name:
                                        nullable: true
                                        type: string
                                      optional:
                                        nullable: true
                                        type: boolean
                            image:
                              nullable: true
                              type: string
                            imagePullPolicy:
                              nullable: true
                              type: string
                            lifecycle:
                              nullable: true
                              type: object
                              properties:
                                postStart:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                preStop:
                                  nullable: true
                                  type: object
                                  properties:
                                    exec:
                                      nullable: true
                                      type: object
                                      properties:
                                        command:
                                          maxItems: 1024
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                    httpGet:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        httpHeaders:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            required:
                                            - name
                                            - value
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                        path:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          nullable: true
                                          type: string
                                        scheme:
                                          nullable: true
                                          type: string
                                    sleep:
                                      nullable: true
                                      required:
                                      - seconds
                                      type: object
                                      properties:
                                        seconds:
                                          type: integer
                                    tcpSocket:
                                      nullable: true
                                      required:
                                      - port
                                      type: object
                                      properties:
                                        host:
                                          nullable: true
                                          type: string
                                        port:
                                          x-kubernetes-int-or-string: true
                                stopSignal:
                                  nullable: true
                                  type: string
                            livenessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            name:
                              type: string
                            ports:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - containerPort
                                type: object
                                properties:
                                  containerPort:
                                    type: integer
                                  hostIP:
                                    nullable: true
                                    type: string
                                  hostPort:
                                    nullable: true
                                    type: integer
                                  name:
                                    nullable: true
                                    type: string
                                  protocol:
                                    nullable: true
                                    type: string
                            readinessProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            resizePolicy:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                            resources:
                              nullable: true
                              type: object
                              properties:
                                claims:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - name
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        nullable: true
                                        type: string
                                limits:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxItems: 0
                                    maxProperties: 0
                                    maximum: 4611686018427387904
                                    minimum: 0
                                    not:
                                      enum:
                                      - true
                                      - false
                                      - []
                                      - {}
                                    pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxProperties: 16
                                  nullable: true
                                  type: object
                            restartPolicy:
                              nullable: true
                              type: string
                            restartPolicyRules:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - action
                                type: object
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    nullable: true
                                    required:
                                    - operator
                                    type: object
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        maxItems: 256
                                        nullable: true
                                        type: array
                                        items:
                                          type: integer
                            securityContext:
                              nullable: true
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  nullable: true
                                  type: boolean
                                appArmorProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                capabilities:
                                  nullable: true
                                  type: object
                                  properties:
                                    add:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  nullable: true
                                  type: boolean
                                procMount:
                                  nullable: true
                                  type: string
                                readOnlyRootFilesystem:
                                  nullable: true
                                  type: boolean
                                runAsGroup:
                                  nullable: true
                                  type: integer
                                runAsNonRoot:
                                  nullable: true
                                  type: boolean
                                runAsUser:
                                  nullable: true
                                  type: integer
                                seLinuxOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    level:
                                      nullable: true
                                      type: string
                                    role:
                                      nullable: true
                                      type: string
                                    type:
                                      nullable: true
                                      type: string
                                    user:
                                      nullable: true
                                      type: string
                                seccompProfile:
                                  nullable: true
                                  required:
                                  - type
                                  type: object
                                  properties:
                                    localhostProfile:
                                      nullable: true
                                      type: string
                                    type:
                                      type: string
                                windowsOptions:
                                  nullable: true
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      nullable: true
                                      type: string
                                    gmsaCredentialSpecName:
                                      nullable: true
                                      type: string
                                    hostProcess:
                                      nullable: true
                                      type: boolean
                                    runAsUserName:
                                      nullable: true
                                      type: string
                            startupProbe:
                              nullable: true
                              type: object
                              properties:
                                exec:
                                  nullable: true
                                  type: object
                                  properties:
                                    command:
                                      maxItems: 1024
                                      nullable: true
                                      type: array
                                      items:
                                        type: string
                                failureThreshold:
                                  nullable: true
                                  type: integer
                                grpc:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    mode:
                                      nullable: true
                                      type: string
                                    port:
                                      type: integer
                                    service:
                                      nullable: true
                                      type: string
                                httpGet:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    httpHeaders:
                                      maxItems: 64
                                      nullable: true
                                      type: array
                                      items:
                                        required:
                                        - name
                                        - value
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    path:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      nullable: true
                                      type: string
                                    scheme:
                                      nullable: true
                                      type: string
                                initialDelaySeconds:
                                  nullable: true
                                  type: integer
                                periodSeconds:
                                  nullable: true
                                  type: integer
                                successThreshold:
                                  nullable: true
                                  type: integer
                                tcpSocket:
                                  nullable: true
                                  required:
                                  - port
                                  type: object
                                  properties:
                                    host:
                                      nullable: true
                                      type: string
                                    port:
                                      x-kubernetes-int-or-string: true
                                terminationGracePeriodSeconds:
                                  nullable: true
                                  type: integer
                                timeoutSeconds:
                                  nullable: true
                                  type: integer
                            stdin:
                              nullable: true
                              type: boolean
                            stdinOnce:
                              nullable: true
                              type: boolean
                            terminationMessagePath:
                              nullable: true
                              type: string
                            terminationMessagePolicy:
                              nullable: true
                              type: string
                            tty:
                              nullable: true
                              type: boolean
                            volumeDevices:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - devicePath
                                - name
                                type: object
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                            volumeMounts:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                required:
                                - mountPath
                                - name
                                type: object
                                properties:
                                  bindMountOptions:
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                    items:
                                      type: string
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    nullable: true
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    nullable: true
                                    type: boolean
                                  recursiveReadOnly:
                                    nullable: true
                                    type: string
                                  subPath:
                                    nullable: true
                                    type: string
                                  subPathExpr:
                                    nullable: true
                                    type: string
                            workingDir:
                              nullable: true
                              type: string
                      nodeName:
                        nullable: true
                        type: string
                      nodeSelector:
                        additionalProperties:
                          type: string
                        maxProperties: 64
                        nullable: true
                        type: object
                      os:
                        nullable: true
                        required:
                        - name
                        type: object
                        properties:
                          name:
                            type: string
                      overhead:
                        additionalProperties:
                          maxItems: 0
                          maxProperties: 0
                          maximum: 4611686018427387904
                          minimum: 0
                          not:
                            enum:
                            - true
                            - false
                            - []
                            - {}
                          pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                          x-kubernetes-preserve-unknown-fields: true
                        maxProperties: 64
                        nullable: true
                        type: object
                      preemptionPolicy:
                        nullable: true
                        type: string
                      priority:
                        nullable: true
                        type: integer
                      priorityClassName:
                        nullable: true
                        type: string
                      readinessGates:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - conditionType
                          type: object
                          properties:
                            conditionType:
                              type: string
                      resourceClaims:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            name:
                              type: string
                            resourceClaimName:
                              nullable: true
                              type: string
                            resourceClaimTemplateName:
                              nullable: true
                              type: string
                      resources:
                        nullable: true
                        type: object
                        properties:
                          claims:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              type: object
                              properties:
                                name:
                                  type: string
                                request:
                                  nullable: true
                                  type: string
                          limits:
                            additionalProperties:
                              maxItems: 0
                              maxProperties: 0
                              maximum: 4611686018427387904
                              minimum: 0
                              not:
                                enum:
                                - true
                                - false
                                - []
                                - {}
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-preserve-unknown-fields: true
                            maxProperties: 16
                            nullable: true
                            type: object
                          requests:
                            additionalProperties:
                              maxItems: 0
                              maxProperties: 0
                              maximum: 4611686018427387904
                              minimum: 0
                              not:
                                enum:
                                - true
                                - false
                                - []
                                - {}
                              pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                              x-kubernetes-preserve-unknown-fields: true
                            maxProperties: 16
                            nullable: true
                            type: object
                      restartPolicy:
                        nullable: true
                        type: string
                      runtimeClassName:
                        nullable: true
                        type: string
                      schedulerName:
                        nullable: true
                        type: string
                      schedulingGates:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            name:
                              type: string
                      schedulingGroup:
                        nullable: true
                        type: object
                        properties:
                          podGroupName:
                            nullable: true
                            type: string
                      securityContext:
                        nullable: true
                        type: object
                        properties:
                          appArmorProfile:
                            nullable: true
                            required:
                            - type
                            type: object
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                type: string
                          fsGroup:
                            nullable: true
                            type: integer
                          fsGroupChangePolicy:
                            nullable: true
                            type: string
                          runAsGroup:
                            nullable: true
                            type: integer
                          runAsNonRoot:
                            nullable: true
                            type: boolean
                          runAsUser:
                            nullable: true
                            type: integer
                          seLinuxChangePolicy:
                            nullable: true
                            type: string
                          seLinuxOptions:
                            nullable: true
                            type: object
                            properties:
                              level:
                                nullable: true
                                type: string
                              role:
                                nullable: true
                                type: string
                              type:
                                nullable: true
                                type: string
                              user:
                                nullable: true
                                type: string
                          seccompProfile:
                            nullable: true
                            required:
                            - type
                            type: object
                            properties:
                              localhostProfile:
                                nullable: true
                                type: string
                              type:
                                type: string
                          supplementalGroups:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              type: integer
                          supplementalGroupsPolicy:
                            nullable: true
                            type: string
                          sysctls:
                            maxItems: 64
                            nullable: true
                            type: array
                            items:
                              required:
                              - name
                              - value
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                          windowsOptions:
                            nullable: true
                            type: object
                            properties:
                              gmsaCredentialSpec:
                                nullable: true
                                type: string
                              gmsaCredentialSpecName:
                                nullable: true
                                type: string
                              hostProcess:
                                nullable: true
                                type: boolean
                              runAsUserName:
                                nullable: true
                                type: string
                      serviceAccount:
                        nullable: true
                        type: string
                      serviceAccountName:
                        nullable: true
                        type: string
                      setHostnameAsFQDN:
                        nullable: true
                        type: boolean
                      shareProcessNamespace:
                        nullable: true
                        type: boolean
                      subdomain:
                        nullable: true
                        type: string
                      terminationGracePeriodSeconds:
                        nullable: true
                        type: integer
                      tolerations:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          type: object
                          properties:
                            effect:
                              nullable: true
                              type: string
                            key:
                              nullable: true
                              type: string
                            operator:
                              nullable: true
                              type: string
                            tolerationSeconds:
                              nullable: true
                              type: integer
                            value:
                              nullable: true
                              type: string
                      topologySpreadConstraints:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                          type: object
                          properties:
                            labelSelector:
                              nullable: true
                              type: object
                              properties:
                                matchExpressions:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        maxItems: 256
                                        nullable: true
                                        type: array
                                        items:
                                          type: string
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                            matchLabelKeys:
                              maxItems: 64
                              nullable: true
                              type: array
                              items:
                                type: string
                            maxSkew:
                              type: integer
                            minDomains:
                              nullable: true
                              type: integer
                            nodeAffinityPolicy:
                              nullable: true
                              type: string
                            nodeTaintsPolicy:
                              nullable: true
                              type: string
                            topologyKey:
                              type: string
                            whenUnsatisfiable:
                              type: string
                      volumes:
                        maxItems: 64
                        nullable: true
                        type: array
                        items:
                          required:
                          - name
                          type: object
                          properties:
                            awsElasticBlockStore:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  type: string
                            azureDisk:
                              nullable: true
                              required:
                              - diskName
                              - diskURI
                              type: object
                              properties:
                                cachingMode:
                                  nullable: true
                                  type: string
                                diskName:
                                  type: string
                                diskURI:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                kind:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            azureFile:
                              nullable: true
                              required:
                              - secretName
                              - shareName
                              type: object
                              properties:
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  type: string
                                shareName:
                                  type: string
                            cephfs:
                              nullable: true
                              required:
                              - monitors
                              type: object
                              properties:
                                monitors:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                path:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretFile:
                                  nullable: true
                                  type: string
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                user:
                                  nullable: true
                                  type: string
                            cinder:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                volumeID:
                                  type: string
                            configMap:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - path
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        nullable: true
                                        type: integer
                                name:
                                  nullable: true
                                  type: string
                                optional:
                                  nullable: true
                                  type: boolean
                            csi:
                              nullable: true
                              required:
                              - driver
                              type: object
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                nodePublishSecretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                            downwardAPI:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - path
                                    type: object
                                    properties:
                                      fieldRef:
                                        nullable: true
                                        required:
                                        - fieldPath
                                        type: object
                                        properties:
                                          apiVersion:
                                            nullable: true
                                            type: string
                                          fieldPath:
                                            type: string
                                      mode:
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      resourceFieldRef:
                                        nullable: true
                                        required:
                                        - resource
                                        type: object
                                        properties:
                                          containerName:
                                            nullable: true
                                            type: string
                                          divisor:
                                            maxItems: 0
                                            maxProperties: 0
                                            maximum: 4611686018427387904
                                            minimum: 0
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            nullable: true
                                            pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                      user:
                                        nullable: true
                                        type: integer
                            emptyDir:
                              nullable: true
                              type: object
                              properties:
                                medium:
                                  nullable: true
                                  type: string
                                mode:
                                  nullable: true
                                  type: integer
                                sizeLimit:
                                  maxItems: 0
                                  maxProperties: 0
                                  maximum: 4611686018427387904
                                  minimum: 0
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  nullable: true
                                  pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                  x-kubernetes-preserve-unknown-fields: true
                            ephemeral:
                              nullable: true
                              type: object
                              properties:
                                volumeClaimTemplate:
                                  nullable: true
                                  required:
                                  - spec
                                  type: object
                                  properties:
                                    metadata:
                                      nullable: true
                                      type: object
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 256
                                          nullable: true
                                          type: object
                                        labels:
                                          additionalProperties:
                                            type: string
                                          maxProperties: 256
                                          nullable: true
                                          type: object
                                        creationTimestamp:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        generateName:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        name:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                        namespace:
                                          maxLength: 253
                                          nullable: true
                                          type: string
                                    spec:
                                      type: object
                                      properties:
                                        accessModes:
                                          maxItems: 64
                                          nullable: true
                                          type: array
                                          items:
                                            type: string
                                        dataSource:
                                          nullable: true
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                        dataSourceRef:
                                          nullable: true
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          properties:
                                            apiGroup:
                                              nullable: true
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              nullable: true
                                              type: string
                                        resources:
                                          nullable: true
                                          type: object
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              maxProperties: 16
                                              nullable: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxItems: 0
                                                maxProperties: 0
                                                maximum: 4611686018427387904
                                                minimum: 0
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              maxProperties: 16
                                              nullable: true
                                              type: object
                                        selector:
                                          nullable: true
                                          type: object
                                          properties:
                                            matchExpressions:
                                              maxItems: 64
                                              nullable: true
                                              type: array
                                              items:
                                                required:
                                                - key
                                                - operator
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    maxItems: 256
                                                    nullable: true
                                                    type: array
                                                    items:
                                                      type: string
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              maxProperties: 64
                                              nullable: true
                                              type: object
                                        storageClassName:
                                          nullable: true
                                          type: string
                                        volumeAttributesClassName:
                                          nullable: true
                                          type: string
                                        volumeMode:
                                          nullable: true
                                          type: string
                                        volumeName:
                                          nullable: true
                                          type: string
                            fc:
                              nullable: true
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                lun:
                                  nullable: true
                                  type: integer
                                readOnly:
                                  nullable: true
                                  type: boolean
                                targetWWNs:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                wwids:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                            flexVolume:
                              nullable: true
                              required:
                              - driver
                              type: object
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  nullable: true
                                  type: string
                                options:
                                  additionalProperties:
                                    type: string
                                  maxProperties: 64
                                  nullable: true
                                  type: object
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                            flocker:
                              nullable: true
                              type: object
                              properties:
                                datasetName:
                                  nullable: true
                                  type: string
                                datasetUUID:
                                  nullable: true
                                  type: string
                            gcePersistentDisk:
                              nullable: true
                              required:
                              - pdName
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                partition:
                                  nullable: true
                                  type: integer
                                pdName:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            gitRepo:
                              nullable: true
                              required:
                              - repository
                              type: object
                              properties:
                                directory:
                                  nullable: true
                                  type: string
                                repository:
                                  type: string
                                revision:
                                  nullable: true
                                  type: string
                            glusterfs:
                              nullable: true
                              required:
                              - endpoints
                              - path
                              type: object
                              properties:
                                endpoints:
                                  type: string
                                path:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            hostPath:
                              nullable: true
                              required:
                              - path
                              type: object
                              properties:
                                path:
                                  type: string
                                type:
                                  nullable: true
                                  type: string
                            image:
                              nullable: true
                              type: object
                              properties:
                                pullPolicy:
                                  nullable: true
                                  type: string
                                reference:
                                  nullable: true
                                  type: string
                            iscsi:
                              nullable: true
                              required:
                              - iqn
                              - lun
                              - targetPortal
                              type: object
                              properties:
                                chapAuthDiscovery:
                                  nullable: true
                                  type: boolean
                                chapAuthSession:
                                  nullable: true
                                  type: boolean
                                fsType:
                                  nullable: true
                                  type: string
                                initiatorName:
                                  nullable: true
                                  type: string
                                iqn:
                                  type: string
                                iscsiInterface:
                                  nullable: true
                                  type: string
                                lun:
                                  type: integer
                                portals:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                targetPortal:
                                  type: string
                            name:
                              type: string
                            nfs:
                              nullable: true
                              required:
                              - path
                              - server
                              type: object
                              properties:
                                path:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                server:
                                  type: string
                            persistentVolumeClaim:
                              nullable: true
                              required:
                              - claimName
                              type: object
                              properties:
                                claimName:
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                            photonPersistentDisk:
                              nullable: true
                              required:
                              - pdID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                pdID:
                                  type: string
                            portworxVolume:
                              nullable: true
                              required:
                              - volumeID
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                volumeID:
                                  type: string
                            projected:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                sources:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      clusterTrustBundle:
                                        nullable: true
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          labelSelector:
                                            nullable: true
                                            type: object
                                            properties:
                                              matchExpressions:
                                                maxItems: 64
                                                nullable: true
                                                type: array
                                                items:
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      maxItems: 256
                                                      nullable: true
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                maxProperties: 64
                                                nullable: true
                                                type: object
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                          path:
                                            type: string
                                          signerName:
                                            nullable: true
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                      configMap:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
                                            type: array
                                            items:
                                              required:
                                              - key
                                              - path
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      downwardAPI:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
                                            type: array
                                            items:
                                              required:
                                              - path
                                              type: object
                                              properties:
                                                fieldRef:
                                                  nullable: true
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  properties:
                                                    apiVersion:
                                                      nullable: true
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                mode:
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                resourceFieldRef:
                                                  nullable: true
                                                  required:
                                                  - resource
                                                  type: object
                                                  properties:
                                                    containerName:
                                                      nullable: true
                                                      type: string
                                                    divisor:
                                                      maxItems: 0
                                                      maxProperties: 0
                                                      maximum: 4611686018427387904
                                                      minimum: 0
                                                      not:
                                                        enum:
                                                        - true
                                                        - false
                                                        - []
                                                        - {}
                                                      nullable: true
                                                      pattern: ^([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTP]i|[numkMGTP]|[eE][0-9])?$
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    resource:
                                                      type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                      podCertificate:
                                        nullable: true
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                        properties:
                                          certificateChainPath:
                                            nullable: true
                                            type: string
                                          credentialBundlePath:
                                            nullable: true
                                            type: string
                                          keyPath:
                                            nullable: true
                                            type: string
                                          keyType:
                                            type: string
                                          maxExpirationSeconds:
                                            nullable: true
                                            type: integer
                                          signerName:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            maxProperties: 64
                                            nullable: true
                                            type: object
                                      secret:
                                        nullable: true
                                        type: object
                                        properties:
                                          items:
                                            maxItems: 64
                                            nullable: true
                                            type: array
                                            items:
                                              required:
                                              - key
                                              - path
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  nullable: true
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  nullable: true
                                                  type: integer
                                          name:
                                            nullable: true
                                            type: string
                                          optional:
                                            nullable: true
                                            type: boolean
                                      serviceAccountToken:
                                        nullable: true
                                        required:
                                        - path
                                        type: object
                                        properties:
                                          audience:
                                            nullable: true
                                            type: string
                                          expirationSeconds:
                                            nullable: true
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            nullable: true
                                            type: integer
                            quobyte:
                              nullable: true
                              required:
                              - registry
                              - volume
                              type: object
                              properties:
                                group:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                registry:
                                  type: string
                                tenant:
                                  nullable: true
                                  type: string
                                user:
                                  nullable: true
                                  type: string
                                volume:
                                  type: string
                            rbd:
                              nullable: true
                              required:
                              - image
                              - monitors
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                image:
                                  type: string
                                keyring:
                                  nullable: true
                                  type: string
                                monitors:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                pool:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                user:
                                  nullable: true
                                  type: string
                            scaleIO:
                              nullable: true
                              required:
                              - gateway
                              - secretRef
                              - system
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                gateway:
                                  type: string
                                protectionDomain:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                sslEnabled:
                                  nullable: true
                                  type: boolean
                                storageMode:
                                  nullable: true
                                  type: string
                                storagePool:
                                  nullable: true
                                  type: string
                                system:
                                  type: string
                                volumeName:
                                  nullable: true
                                  type: string
                            secret:
                              nullable: true
                              type: object
                              properties:
                                defaultMode:
                                  nullable: true
                                  type: integer
                                defaultUser:
                                  nullable: true
                                  type: integer
                                items:
                                  maxItems: 64
                                  nullable: true
                                  type: array
                                  items:
                                    required:
                                    - key
                                    - path
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        nullable: true
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        nullable: true
                                        type: integer
                                optional:
                                  nullable: true
                                  type: boolean
                                secretName:
                                  nullable: true
                                  type: string
                            storageos:
                              nullable: true
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                readOnly:
                                  nullable: true
                                  type: boolean
                                secretRef:
                                  nullable: true
                                  type: object
                                  properties:
                                    name:
                                      nullable: true
                                      type: string
                                volumeName:
                                  nullable: true
                                  type: string
                                volumeNamespace:
                                  nullable: true
                                  type: string
                            vsphereVolume:
                              nullable: true
                              required:
                              - volumePath
                              type: object
                              properties:
                                fsType:
                                  nullable: true
                                  type: string
                                storagePolicyID:
                                  nullable: true
                                  type: string
                                storagePolicyName:
                                  nullable: true
                                  type: string
                                volumePath:
                                  type: string
              groups:
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: memory must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                    a byte)
                  rule: '[0, 1, 2, 3, 4, 5, 6, 7].all(index, index >= size(self) || type(self[index].resources.memory) in
                    [int] || self[index].resources.memory.matches(''\\D$'') && isQuantity(self[index].resources.memory) &&
                    quantity(self[index].resources.memory).compareTo(quantity(''1Mi'')) >= 0)'
                - message: memory must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                    a byte)
                  rule: '[8, 9, 10, 11, 12, 13, 14, 15].all(index, index >= size(self) || type(self[index].resources.memory)
                    in [int] || self[index].resources.memory.matches(''\\D$'') && isQuantity(self[index].resources.memory)
                    && quantity(self[index].resources.memory).compareTo(quantity(''1Mi'')) >= 0)'
                - message: memory must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                    a byte)
                  rule: '[16, 17, 18, 19, 20, 21, 22, 23].all(index, index >= size(self) || type(self[index].resources.memory)
                    in [int] || self[index].resources.memory.matches(''\\D$'') && isQuantity(self[index].resources.memory)
                    && quantity(self[index].resources.memory).compareTo(quantity(''1Mi'')) >= 0)'
                - message: memory must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                    a byte)
                  rule: '[24, 25, 26, 27, 28, 29, 30, 31].all(index, index >= size(self) || type(self[index].resources.memory)
                    in [int] || self[index].resources.memory.matches(''\\D$'') && isQuantity(self[index].resources.memory)
                    && quantity(self[index].resources.memory).compareTo(quantity(''1Mi'')) >= 0)'
                - message: needs at least one group
                  rule: size(self) > 0
                - message: may have at most 100000 members in all; split the work over applications
                  rule: self.map(group, group.count).sum() <= 100000
                description: 'Groups of identical containers, for which the operator acts as the master.


                  The application succeeds when every member has exited with 0.'
                items:
                  description: A group of identical containers, for which the operator acts as the master.
                  required:
                  - resources
                  - name
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .command
                    message: must name a program, such as [sh, -c, "echo hello"]
                    rule: has(self.command)
                  - fieldPath: .count
                    message: of a gang is at most 5000
                    rule: '!has(self.gang) || !self.gang || self.count <= 5000'
                  - fieldPath: .resources
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.resources) ? has(oldSelf.resources) && self.resources == oldSelf.resources : !(has(oldSelf.resources))'
                  - fieldPath: .command
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !(has(oldSelf.command))'
                  - fieldPath: .image
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !(has(oldSelf.image))'
                  - fieldPath: .env
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !(has(oldSelf.env))'
                  - fieldPath: .placement
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.placement) ? has(oldSelf.placement) && self.placement == oldSelf.placement : !(has(oldSelf.placement))'
                  - fieldPath: .retries
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.retries) ? has(oldSelf.retries) && self.retries == oldSelf.retries : !(has(oldSelf.retries))'
                  - fieldPath: .gang
                    message: cannot be changed; delete the application and apply it again
                    rule: 'has(self.gang) ? has(oldSelf.gang) && self.gang == oldSelf.gang : !(has(oldSelf.gang))'
                  properties:
                    resources:
                      description: The container's size. The queue is charged this, plus the pod template's sidecars.
                      required:
                      - memory
                      type: object
                      properties:
                        memory:
                          description: Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a
                            whole Mi.
                          maxLength: 32
                          pattern: ^0*([1-9][0-9]{0,6}([.][0-9]{1,6})?[MGT]i?|0[.][0-9]{1,6}[GT]i?|[1-9][0-9]{3,6}([.][0-9]{1,6})?(Ki|k))$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                              a byte)
                            rule: type(self) in [string]
                        vcores:
                          default: 1
                          description: Virtual cores. They become a CPU request, with no CPU limit.
                          type: integer
                          x-kubernetes-validations:
                          - message: must be a whole number from 1 to 1000000
                            rule: self >= 1 && self <= 1000000
                        extended:
                          additionalProperties:
                            type: integer
                            x-kubernetes-validations:
                            - message: must be a whole number from 1 to 1000000
                              rule: self >= 1 && self <= 1000000
                          maxProperties: 16
                          type: object
                          x-kubernetes-validations:
                          - message: names need a domain, as nvidia.com/gpu has
                            rule: self.all(name, name.contains('/'))
                          description: Extended resources by name, such as nvidia.com/gpu.
                    command:
                      maxItems: 1024
                      type: array
                      x-kubernetes-validations:
                      - message: must name a program, such as [sh, -c, "echo hello"]
                        rule: size(self) > 0 && self[0] != ''
                      description: The program and its arguments. They are passed exactly as written, with no shell and no
                        $(NAME) expansion.
                      items:
                        maxLength: 131071
                        pattern: ^[^\x00]*$
                        type: string
                    image:
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be an image reference with no white space, such as busybox:1.37
                        rule: self.matches('^[!-~]+$')
                      description: The container image. If unset, the application's image is used, or else the queue's.
                    env:
                      maxItems: 256
                      type: array
                      description: Environment variables.
                      items:
                        description: An environment variable.
                        required:
                        - name
                        type: object
                        properties:
                          name:
                            description: The variable's name.
                            maxLength: 256
                            type: string
                            x-kubernetes-validations:
                            - message: must be printable ASCII with no '='
                              rule: self.matches('^[ -<>-~]+$')
                            - message: is set by kubeyarn for every container; choose another name
                              rule: '!(self in [''CONTAINER_ID'', ''APPLICATION_ID'', ''APPLICATION_ATTEMPT_ID'', ''MAX_APP_ATTEMPTS'',
                                ''NM_HOST'']) && !self.startsWith(''KUBEYARN_'')'
                          value:
                            default: ''
                            description: Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod
                              template.
                            maxLength: 131071
                            pattern: ^[^\x00]*$
                            type: string
                    placement:
                      description: Where the container should run. If unset, it may run anywhere.
                      type: object
                      x-kubernetes-validations:
                      - message: needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere
                        rule: has(self.hosts) || has(self.racks) || self.relaxLocality && (has(self.nodeLabel) || has(self.excludeHosts)
                          || has(self.excludeRacks))
                      properties:
                        hosts:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: The names of the nodes to run on.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        racks:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: The racks to run in. A node's rack is the value of its label topology.kubernetes.io/zone.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        relaxLocality:
                          default: true
                          description: If true, the hosts and racks are only a preference. If false, the container runs nowhere
                            else.
                          type: boolean
                        excludeHosts:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: The nodes never to run on.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        excludeRacks:
                          maxItems: 256
                          minItems: 1
                          type: array
                          description: The racks never to run in.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                        nodeLabel:
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                            rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                          description: 'The container runs only on nodes whose label kubeyarn.io/node-label has this value.


                            An empty value means the nodes that do not have the label. If unset, the application''s node label
                            applies.'
                    name:
                      description: The group's name, unique in the application.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be lower-case letters, digits and '-'
                        rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    count:
                      default: 1
                      description: The number of members, which are numbered from 0. It may change, and lowering it releases
                        the highest ones.
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 1 to 100000
                        rule: self >= 1 && self <= 100000
                    retries:
                      default: 0
                      description: How often one member may fail and be run again. A loss that is not its own fault does not
                        count.
                      type: integer
                      x-kubernetes-validations:
                      - message: must be a whole number from 0 to 1000
                        rule: self >= 0 && self <= 1000
                    gang:
                      type: boolean
                      description: If true, the members are granted all together, and they use no capacity until that is possible.
              master:
                description: 'A master to run as container 1 of each attempt.


                  If it exits with 0 the application ends, and any other exit status fails the attempt.'
                required:
                - resources
                type: object
                x-kubernetes-validations:
                - fieldPath: .resources
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.resources) ? has(oldSelf.resources) && self.resources == oldSelf.resources : !(has(oldSelf.resources))'
                - fieldPath: .command
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !(has(oldSelf.command))'
                - fieldPath: .image
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !(has(oldSelf.image))'
                - fieldPath: .env
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !(has(oldSelf.env))'
                - fieldPath: .placement
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.placement) ? has(oldSelf.placement) && self.placement == oldSelf.placement : !(has(oldSelf.placement))'
                - fieldPath: .serviceAccountName
                  message: cannot be changed; delete the application and apply it again
                  rule: 'has(self.serviceAccountName) ? has(oldSelf.serviceAccountName) && self.serviceAccountName == oldSelf.serviceAccountName
                    : !(has(oldSelf.serviceAccountName))'
                properties:
                  resources:
                    description: The container's size. The queue is charged this, plus the pod template's sidecars.
                    required:
                    - memory
                    type: object
                    properties:
                      memory:
                        description: Memory, such as 512Mi. It is both the request and the limit, and is rounded up to a whole
                          Mi.
                        maxLength: 32
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: must be at least 1Mi and have a unit, such as 512Mi or 2Gi (to Kubernetes, 512m is half
                            a byte)
                          rule: type(self) == string && self.matches('^[0-9]{1,7}([.][0-9]{1,6})?(Ki|Mi|Gi|Ti|k|M|G|T)$')
                            && quantity(self).compareTo(quantity('1Mi')) >= 0
                      vcores:
                        default: 1
                        description: Virtual cores. They become a CPU request, with no CPU limit.
                        type: integer
                        x-kubernetes-validations:
                        - message: must be a whole number from 1 to 1000000
                          rule: self >= 1 && self <= 1000000
                      extended:
                        additionalProperties:
                          type: integer
                          x-kubernetes-validations:
                          - message: must be a whole number from 1 to 1000000
                            rule: self >= 1 && self <= 1000000
                        maxProperties: 16
                        type: object
                        x-kubernetes-validations:
                        - message: names need a domain, as nvidia.com/gpu has
                          rule: self.all(name, name.contains('/'))
                        description: Extended resources by name, such as nvidia.com/gpu.
                  command:
                    maxItems: 1024
                    type: array
                    x-kubernetes-validations:
                    - message: must name a program, such as [sh, -c, "echo hello"]
                      rule: size(self) > 0 && self[0] != ''
                    description: The program and its arguments. They are passed exactly as written, with no shell and no $(NAME)
                      expansion.
                    items:
                      maxLength: 131071
                      pattern: ^[^\x00]*$
                      type: string
                  image:
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be an image reference with no white space, such as busybox:1.37
                      rule: self.matches('^[!-~]+$')
                    description: The container image. If unset, the application's image is used, or else the queue's.
                  env:
                    maxItems: 256
                    type: array
                    description: Environment variables.
                    items:
                      description: An environment variable.
                      required:
                      - name
                      type: object
                      properties:
                        name:
                          description: The variable's name.
                          maxLength: 256
                          type: string
                          x-kubernetes-validations:
                          - message: must be printable ASCII with no '='
                            rule: self.matches('^[ -<>-~]+$')
                          - message: is set by kubeyarn for every container; choose another name
                            rule: '!(self in [''CONTAINER_ID'', ''APPLICATION_ID'', ''APPLICATION_ATTEMPT_ID'', ''MAX_APP_ATTEMPTS'',
                              ''NM_HOST'']) && !self.startsWith(''KUBEYARN_'')'
                        value:
                          default: ''
                          description: Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod template.
                          maxLength: 131071
                          pattern: ^[^\x00]*$
                          type: string
                  placement:
                    description: Where the container should run. If unset, it may run anywhere.
                    type: object
                    x-kubernetes-validations:
                    - message: needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere
                      rule: has(self.hosts) || has(self.racks) || self.relaxLocality && (has(self.nodeLabel) || has(self.excludeHosts)
                        || has(self.excludeRacks))
                    properties:
                      hosts:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: The names of the nodes to run on.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      racks:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: The racks to run in. A node's rack is the value of its label topology.kubernetes.io/zone.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      relaxLocality:
                        default: true
                        description: If true, the hosts and racks are only a preference. If false, the container runs nowhere
                          else.
                        type: boolean
                      excludeHosts:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: The nodes never to run on.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      excludeRacks:
                        maxItems: 256
                        minItems: 1
                        type: array
                        description: The racks never to run in.
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      nodeLabel:
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: 'must be the value of a Kubernetes label: letters, digits, ''-'', ''_'' and ''.'''
                          rule: self == '' || self.matches('^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$')
                        description: 'The container runs only on nodes whose label kubeyarn.io/node-label has this value.


                          An empty value means the nodes that do not have the label. If unset, the application''s node label
                          applies.'
                  serviceAccountName:
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be the name of a Kubernetes object: lower-case letters, digits, ''-'' and ''.'''
                      rule: self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')
                    description: 'The master''s service account, which the queue must allow.


                      If unset, it is the pod template''s service account, or else the chart''s.'
              unmanaged:
                default: false
                description: 'If true, the master runs outside the cluster, or is a person with kubectl.


                  The application then ends through `finish` or `kill`.'
                type: boolean
              protocol:
                default: Kubernetes
                description: 'How the master asks for containers.


                  With `Kubernetes` it creates and watches YarnContainers, and with `Hadoop` it calls the ApplicationMaster
                  protocol.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be Kubernetes or Hadoop
                  rule: self in ['Kubernetes', 'Hadoop']
              maxAttempts:
                type: integer
                x-kubernetes-validations:
                - message: must be a whole number from 1 to 1000
                  rule: self >= 1 && self <= 1000
                description: How many attempts may fail. If unset, the operator's default applies. The operator's limit caps
                  it.
              attemptFailuresValidityInterval:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: Only the attempts that failed within this time count towards `maxAttempts`. If unset, all of
                  them count.
              keepContainersAcrossAttempts:
                type: boolean
                description: If true, running containers outlive a failed attempt. If unset, they end with it.
              priority:
                maximum: 2147483647
                minimum: 0
                type: integer
                description: Within a queue, the larger number is served first. If unset, the queue's default applies. It
                  may change.
              lifetime:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: 'The application is killed this long after its creation, including the time that it waits in
                  the queue.


                  If unset, the queue''s default applies. It may change.'
              ttlAfterFinished:
                maxLength: 32
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: 'must be above zero: a number of seconds, or a duration such as 90s, 1h30m or 7d'
                  rule: 'type(self) == int ? self > 0 : self.matches(''^([0-9]{1,5}d)?([0-9]{1,7}h)?([0-9]{1,8}m)?([0-9]{1,10}s)?$'')
                    && self.matches(''[1-9]'')'
                description: The application is deleted this long after its end. If unset, it stays. It may change.
              applicationName:
                maxLength: 4096
                type: string
                description: The application's name in Hadoop's reports. If unset, it is the resource's name.
              userName:
                pattern: ^[A-Za-z0-9_][-A-Za-z0-9_.@$]{0,127}$
                type: string
                description: 'The HADOOP_USER_NAME of its Hadoop containers, which gives no rights in kubeyarn.


                  If unset, it is the last part of the owner''s name.'
              acls:
                description: Who has access over RPC, besides its owner, admins and those whom Kubernetes lets get or patch
                  it.
                type: object
                properties:
                  view:
                    maxLength: 16384
                    type: string
                    description: 'Who else may read its reports: users, a space, then groups, each separated by commas. `*`
                      is everybody.'
                  modify:
                    maxLength: 16384
                    type: string
                    description: Who else may kill it and signal its containers, in the same form as `view`.
              applicationType:
                default: YARN
                description: What kind of application it is, for people and tools.
                maxLength: 256
                minLength: 1
                type: string
              tags:
                maxItems: 10
                type: array
                description: Tags, for people and tools.
                items:
                  maxLength: 100
                  type: string
              report:
                description: What the master reports about itself, which then shows in the status. It may change.
                type: object
                properties:
                  progress:
                    type: number
                    description: The application's progress, from 0 to 1. Other values are clamped.
                  host:
                    maxLength: 253
                    type: string
                    description: The host on which the master listens. If unset, it is its pod's address.
                  port:
                    type: integer
                    x-kubernetes-validations:
                    - message: must be a whole number from 1 to 65535
                      rule: self >= 1 && self <= 65535
                    description: The port on which the master listens.
                  trackingUrl:
                    maxLength: 2048
                    type: string
                    description: The address of the master's own web page.
              kill:
                default: false
                description: Set it to kill the application. It cannot be taken back.
                type: boolean
              finish:
                description: The master sets this to end the application as FINISHED, with no retry. It cannot be changed
                  once set.
                required:
                - finalStatus
                type: object
                properties:
                  finalStatus:
                    description: The application's final status.
                    enum:
                    - SUCCEEDED
                    - FAILED
                    - KILLED
                    - ENDED
                    type: string
                  diagnostics:
                    default: ''
                    description: An explanation of the result, for people.
                    maxLength: 65536
                    type: string
          status:
            description: The state of the application, as the operator last stored it.
            required:
            - applicationId
            - state
            - finalStatus
            - conditions
            type: object
            properties:
              applicationId:
                description: YARN's id of the application.
                type: string
              user:
                type: string
                description: Its owner. That is the user who submitted it over RPC, or else `system:namespace:` followed by
                  its namespace.
              queue:
                type: string
                description: The YarnQueue that it is in.
              mappedFrom:
                type: string
                description: The value of `spec.queue`, if a mapping chose another queue.
              refusedStarts:
                type: integer
                description: How many containers its agents have refused to start since one last accepted a start. `diagnostics`
                  says why.
              moveRefusal:
                type: string
                description: Why it has not moved to `spec.queue`.
              inherited:
                description: What it took from its queue when it entered. Later edits to the queue do not change these.
                type: object
                properties:
                  priority:
                    type: integer
                    description: The queue's default priority.
                  defaultLifetime:
                    type: integer
                    description: The queue's default lifetime, in seconds.
                  maxLifetime:
                    type: integer
                    description: The queue's longest lifetime, in seconds.
                  nodeLabel:
                    type: string
                    description: The default node label of the queue that the application was first in.
                  image:
                    type: string
                    description: The image of the queue that the application was first in. It is set once the application
                      has moved.
              priority:
                type: integer
                description: The priority in force.
              lifetimeSeconds:
                type: integer
                description: The lifetime in force.
              state:
                description: Its state. FINISHED, FAILED and KILLED are final.
                enum:
                - NEW
                - NEW_SAVING
                - SUBMITTED
                - ACCEPTED
                - RUNNING
                - FINISHED
                - FAILED
                - KILLED
                type: string
              finalStatus:
                description: Its result, which is UNDEFINED until it ends.
                enum:
                - UNDEFINED
                - SUCCEEDED
                - FAILED
                - KILLED
                - ENDED
                type: string
              diagnostics:
                description: Why it waits, or how it or its last attempt ended.
                type: string
              lastAttemptFailure:
                type: string
                description: Why the previous attempt failed. It is shown until the application ends.
              progress:
                description: Its progress, from 0 to 1.
                type: number
              applicationType:
                description: '`spec.applicationType`, cut to 20 characters.'
                type: string
              tags:
                type: array
                description: '`spec.tags`, in lower case.'
                items:
                  type: string
              attempt:
                type: integer
                description: The number of the current attempt, from 1. A refused application has none.
              attemptId:
                type: string
                description: YARN's id of the current attempt.
              attemptState:
                description: The state of the current attempt.
                enum:
                - SCHEDULED
                - ALLOCATED
                - LAUNCHED
                - RUNNING
                - FINISHING
                - FINISHED
                - FAILED
                - KILLED
                type: string
              attemptStartTime:
                format: date-time
                type: string
                description: When the current attempt began.
              earlierAttempts:
                type: array
                description: The last 20 attempts before the current one.
                items:
                  description: An attempt that has failed.
                  required:
                  - attempt
                  - master
                  - diagnostics
                  type: object
                  properties:
                    attempt:
                      description: The attempt's number.
                      type: integer
                    master:
                      description: The attempt's master.
                      type: object
                      properties:
                        containerId:
                          type: string
                          description: The id of the master's container.
                        host:
                          type: string
                          description: The host on which the master listens.
                        port:
                          type: integer
                          description: The port on which the master listens.
                        trackingUrl:
                          type: string
                          description: The address of the master's own web page.
                    diagnostics:
                      description: Why it failed, cut to 2048 characters.
                      type: string
                    startTime:
                      format: date-time
                      type: string
                      description: When it began.
                    finishTime:
                      format: date-time
                      type: string
                      description: When it failed.
              maxAttempts:
                description: The limit on attempts that is in force.
                type: integer
              attemptFailureTimes:
                type: array
                description: When each of the attempts that count towards `maxAttempts` ended.
                items:
                  format: date-time
                  type: string
              master:
                description: The current master.
                type: object
                properties:
                  containerId:
                    type: string
                    description: The id of the master's container.
                  host:
                    type: string
                    description: The host on which the master listens.
                  port:
                    type: integer
                    description: The port on which the master listens.
                  trackingUrl:
                    type: string
                    description: The address of the master's own web page.
              maxContainer:
                description: The most memory and vcores that one container may ask for.
                required:
                - memory
                - vcores
                type: object
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              headroom:
                description: 'How much more the application could be granted.


                  It is shown while the application has a master of the Kubernetes protocol, and is at most 5 seconds old.'
                required:
                - memory
                - vcores
                type: object
                properties:
                  memory:
                    description: Memory, in Mi.
                    type: string
                  vcores:
                    description: Virtual cores.
                    type: integer
                  extended:
                    additionalProperties:
                      type: integer
                    type: object
                    description: Extended resources by name.
              containers:
                description: How many containers are in each state, over all attempts.
                type: object
                properties:
                  pending:
                    description: How many containers wait to be granted.
                    type: integer
                  allocated:
                    description: How many containers are granted and do not run yet.
                    type: integer
                  running:
                    description: How many containers are running.
                    type: integer
                  succeeded:
                    description: How many containers ended with exit status 0.
                    type: integer
                  failed:
                    description: How many containers ended through their own fault.
                    type: integer
                  aborted:
                    description: How many containers ended through no fault of their own.
                    type: integer
              resourceSeconds:
                additionalProperties:
                  type: integer
                type: object
                description: The sizes of its ended containers times how long they were held, in MB-seconds, vcore-seconds
                  and so on.
              preemptedResourceSeconds:
                additionalProperties:
                  type: integer
                type: object
                description: The part of `resourceSeconds` that comes from preempted containers.
              preempted:
                description: The containers that were preempted.
                required:
                - masters
                - tasks
                - resources
                type: object
                properties:
                  masters:
                    description: How many masters were preempted.
                    type: integer
                  tasks:
                    description: How many other containers were preempted.
                    type: integer
                  resources:
                    description: The total size of the preempted containers.
                    required:
                    - memory
                    - vcores
                    type: object
                    properties:
                      memory:
                        description: Memory, in Mi.
                        type: string
                      vcores:
                        description: Virtual cores.
                        type: integer
                      extended:
                        additionalProperties:
                          type: integer
                        type: object
                        description: Extended resources by name.
              endingsCounted:
                description: The highest `endingNumber` of a YarnContainer that these counts include.
                type: integer
              groups:
                type: array
                description: The progress of each group.
                items:
                  description: The progress of one group.
                  required:
                  - name
                  - succeeded
                  - succeededIndexes
                  type: object
                  properties:
                    name:
                      description: The group's name.
                      type: string
                    succeeded:
                      description: How many of its members have exited with 0.
                      type: integer
                    succeededIndexes:
                      description: The indexes of the members that have succeeded, as ranges such as 0-3,7.
                      type: string
              launchTime:
                format: date-time
                type: string
                description: When the current attempt became RUNNING.
              finishTime:
                format: date-time
                type: string
                description: When the application ended.
              retired:
                type: boolean
                description: True once it has ended and left the operator's memory. RPC, REST and the web UI then no longer
                  show it.
              observedGeneration:
                description: The generation of the spec that this status reflects.
                type: integer
              conditions:
                description: The conditions Accepted, Running and Finished. Finished is true in every final state.
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                items:
                  description: A Kubernetes status condition.
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether the condition is true.
                      enum:
                      - 'True'
                      - 'False'
                      type: string
                    reason:
                      description: The reason for the status, in one word.
                      type: string
                    message:
                      type: string
                      description: If there is a fault, its cause and how to fix it.
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
        required:
        - spec
