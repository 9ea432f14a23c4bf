{{- range $role := list "worker" "trainer" "api" }}
{{- $it := dict "root" $ "role" $role }}
{{- $own := get $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "mutarank.metadata" $it | nindent 2 }}
spec:
  replicas: {{ int $own.replicas }}
  {{- with $own.strategy }}
  strategy: {{ toJson . }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "mutarank.roleSelector" $it | nindent 6 }}
  template:
    {{- include "mutarank.pod" $it | nindent 4 }}
{{- end }}
