{{- define "mutarank.selector" -}}
app.kubernetes.io/name: mutarank
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{/* The rest take a dict of root, the chart's context, and role, a role's name. */}}

{{- define "mutarank.roleSelector" -}}
{{ include "mutarank.selector" .root }}
app.kubernetes.io/component: {{ .role }}
{{- end }}

{{/* A Service's name starts with a letter, and a StatefulSet's has at most 52 characters. */}}
{{- define "mutarank.name" -}}
{{- if not (regexMatch "^[a-z][a-z0-9-]{0,42}$" .root.Release.Name) }}
{{- fail "name the release with up to 43 lower-case letters, digits and dashes, and start with a letter" }}
{{- end }}
{{- .root.Release.Name }}-{{ .role }}
{{- end }}

{{- define "mutarank.metadata" -}}
name: {{ include "mutarank.name" . }}
namespace: {{ quote .root.Release.Namespace }}
labels:
  {{- include "mutarank.roleSelector" . | nindent 2 }}
{{- end }}

{{- define "mutarank.image" -}}
{{- $values := .root.Values }}
{{- $tag := $values.image.tag | default .root.Chart.AppVersion }}
{{- if and (eq .role "worker") $values.worker.gpu.enabled }}
{{- $tag = $values.worker.gpu.tag | default (print $tag "-cuda") }}
{{- end }}
{{- required "set image.repository to where you pushed the image of docker/Dockerfile" $values.image.repository }}:{{ $tag }}
{{- end }}
