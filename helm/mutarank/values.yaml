# See docs/kubernetes.md.

image:
  # Required: where you pushed the image that docker/Dockerfile builds.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets for a private registry.
  pullSecrets: []

bundles:
  # Required: a volume that every pod can read, such as {persistentVolumeClaim: {claimName: models}}.
  volume: {}
  # Required: each model's name and its file in that volume, such as {fraud: fraud.bundle}.
  files: {}

kafka:
  # Required, such as kafka:9092.
  bootstrapServers: ""
  # Fixed when the topics are made. No more topology pods or workers than this can share the work.
  partitions: 4
  # A Secret with client settings, such as SASL and TLS. All its files appear in /secrets/kafka.
  secret: ""
  key: client.properties

# A Secret with the tokens file. Without one, the api lets anyone read the queue and nobody label.
tokens:
  secret: ""
  key: tokens.csv

# For every role: more flags of `run`, variables, and names of Secrets whose keys become variables.
args: []
env: {}
envSecrets: []

# Each role also takes its own args, env and envSecrets, and nodeSelector, tolerations, affinity
# and podAnnotations. All but the topology take a Deployment's strategy.
topology:
  replicas: 1
  # The heap takes half the memory limit.
  resources: &resources
    requests: { cpu: 500m, memory: 2Gi }
    limits: { memory: 4Gi }
  # Each pod's volume for its stores. Kubernetes does not let an upgrade change these.
  state:
    size: 10Gi
    # Default: the cluster's.
    storageClass: ""

worker:
  replicas: 2
  resources: *resources
  # An old worker stops first, since there may be no spare GPU for its successor.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  gpu:
    # Gives each worker one NVIDIA GPU.
    enabled: false
    # The tag of the Dockerfile's cuda target. Default: image.tag, followed by -cuda.
    tag: ""
    # For clusters whose default runtime is not NVIDIA's.
    runtimeClassName: ""

trainer:
  replicas: 1
  resources: *resources

api:
  replicas: 1
  resources: *resources

service:
  type: ClusterIP
  port: 8080

# It needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  # Those by which your Prometheus selects its monitors.
  labels: {}

# Default: the namespace's.
serviceAccountName: ""

# 10001 is the image's user.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }

securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
