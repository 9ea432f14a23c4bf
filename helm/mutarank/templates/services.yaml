{{- $api := dict "root" . "role" "api" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "mutarank.metadata" $api | nindent 2 }}
spec:
  type: {{ quote .Values.service.type }}
  selector:
    {{- include "mutarank.roleSelector" $api | nindent 4 }}
  ports:
    - { name: http, port: {{ int .Values.service.port }}, targetPort: http }
---
# Every pod, ready or not, for Prometheus and for the StatefulSet's names.
apiVersion: v1
kind: Service
metadata:
  {{- include "mutarank.metadata" (dict "root" . "role" "pods") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "mutarank.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
