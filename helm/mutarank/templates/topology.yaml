{{- $it := dict "root" . "role" "topology" }}
{{- $wanted := int .Values.topology.replicas }}

{{- /* Two releases of the topology must never run together. A lone pod stops before its successor starts. */}}
{{- with lookup "apps/v1" "StatefulSet" .Release.Namespace (include "mutarank.name" $it) }}
{{- $running := int (dig "status" "replicas" 0 .) }}
{{- $changes := ne (first .spec.template.spec.containers).image (include "mutarank.image" $it) }}
{{- if and $changes (gt $running 0) (gt (max $running $wanted) 1) }}
{{- fail "every topology pod must stop before one of another image starts; first upgrade with the old image and topology.replicas=0, and wait until the pods are gone" }}
{{- end }}
{{- end -}}

apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "mutarank.metadata" $it | nindent 2 }}
spec:
  replicas: {{ $wanted }}
  serviceName: {{ include "mutarank.name" (dict "root" . "role" "pods") }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "mutarank.roleSelector" $it | nindent 6 }}
  template:
    {{- include "mutarank.pod" $it | nindent 4 }}
  volumeClaimTemplates:
    - metadata: { name: state }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.topology.state.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.topology.state.size }} }
