{{/* A role's pod template. It takes a dict of root and role. */}}
{{- define "mutarank.pod" -}}
{{- $values := .root.Values }}
{{- $own := get $values .role }}
{{- $gpu := and (eq .role "worker") $values.worker.gpu.enabled }}
{{- $tokens := and (eq .role "api") $values.tokens.secret }}
{{- $resources := deepCopy ($own.resources | default dict) }}
{{- $tolerations := $own.tolerations | default list }}
{{- if $gpu }}
{{- $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}
{{- $tolerations = append $tolerations (dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule") }}
{{- end -}}
metadata:
  labels:
    {{- include "mutarank.roleSelector" . | nindent 4 }}
  {{- with $own.podAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  # Service links would add MUTARANK_* variables, which `run` reads as settings.
  enableServiceLinks: false
  automountServiceAccountToken: false
  # `run` takes up to 45 s to close.
  terminationGracePeriodSeconds: 60
  securityContext: {{ toJson $values.podSecurityContext }}
  {{- with $values.serviceAccountName }}
  serviceAccountName: {{ quote . }}
  {{- end }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with and $gpu $values.worker.gpu.runtimeClassName }}
  runtimeClassName: {{ quote . }}
  {{- end }}
  {{- with $tolerations }}
  tolerations: {{ toJson . }}
  {{- end }}
  {{- range $key, $value := pick $own "nodeSelector" "affinity" }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  containers:
    - name: mutarank
      image: {{ include "mutarank.image" . | quote }}
      imagePullPolicy: {{ quote $values.image.pullPolicy }}
      args:
        - run
        - --roles={{ .role }}
        {{- range $name, $file := required "set bundles.files to each model's name and file, such as {fraud: fraud.bundle}" ($values.bundles.files | default nil) }}
        - {{ printf "--bundle=%s=/bundles/%s" $name $file | quote }}
        {{- end }}
        - {{ required "set kafka.bootstrapServers to Kafka's brokers, such as kafka:9092" $values.kafka.bootstrapServers | print "--bootstrap-servers=" | quote }}
        - --partitions={{ int $values.kafka.partitions }}
        {{- if $values.kafka.secret }}
        - {{ print "--kafka-config=/secrets/kafka/" $values.kafka.key | quote }}
        {{- end }}
        {{- if $tokens }}
        - {{ print "--tokens=/secrets/tokens/" $values.tokens.key | quote }}
        {{- end }}
        - --device={{ if $gpu }}gpu{{ else }}cpu{{ end }}
        - --state-dir=/state
        - --host=0.0.0.0
        - --port=8080
        - --log-format=json
        {{- range concat ($values.args | default list) ($own.args | default list) }}
        {{- if regexMatch "^--(roles|bootstrap-servers|partitions|device|state-dir|host|port|log-format)(=|$)" . }}
        {{- fail (printf "the chart sets %s itself; take it out of args" (splitList "=" . | first)) }}
        {{- end }}
        - {{ quote . }}
        {{- end }}
      env:
        {{- range $name, $value := mergeOverwrite (dict "DJL_CACHE_DIR" "/home/mutarank/.djl.ai") ($values.env | default dict) ($own.env | default dict) }}
        - { name: {{ quote $name }}, value: {{ quote $value }} }
        {{- end }}
      {{- with concat ($values.envSecrets | default list) ($own.envSecrets | default list) }}
      envFrom:
        {{- range . }}
        - secretRef: { name: {{ quote . }} }
        {{- end }}
      {{- end }}
      ports:
        - { name: http, containerPort: 8080 }
      startupProbe:
        httpGet: { path: /health, port: http }
        periodSeconds: 5
        timeoutSeconds: 5
        failureThreshold: 120
      livenessProbe:
        httpGet: { path: /health, port: http }
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /ready, port: http }
        timeoutSeconds: 5
      resources: {{ toJson $resources }}
      securityContext: {{ toJson $values.securityContext }}
      volumeMounts:
        - { name: bundles, mountPath: /bundles, readOnly: true }
        - { name: state, mountPath: /state }
        # Native libraries unpack into these two.
        - { name: tmp, mountPath: /tmp }
        - { name: home, mountPath: /home/mutarank }
        {{- if $values.kafka.secret }}
        - { name: kafka, mountPath: /secrets/kafka, readOnly: true }
        {{- end }}
        {{- if $tokens }}
        - { name: tokens, mountPath: /secrets/tokens, readOnly: true }
        {{- end }}
  volumes:
    {{- $source := required "set bundles.volume to the volume that holds the bundles, such as {persistentVolumeClaim: {claimName: models}}" ($values.bundles.volume | default nil) }}
    - {{ merge (dict "name" "bundles") ($source | default dict) | toJson }}
    {{- if ne .role "topology" }}
    - { name: state, emptyDir: {} }
    {{- end }}
    - { name: tmp, emptyDir: {} }
    - { name: home, emptyDir: {} }
    {{- with $values.kafka.secret }}
    - { name: kafka, secret: { secretName: {{ quote . }} } }
    {{- end }}
    {{- with $tokens }}
    - { name: tokens, secret: { secretName: {{ quote . }} } }
    {{- end }}
{{- end }}
