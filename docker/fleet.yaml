# An Agones fleet of ten-minute arena matches, and an autoscaler that keeps two of them ready.
# Put your own image below, and first make the key that signs players' tokens:
#
#   openssl rand -hex 32 >auth.key
#   kubectl create secret generic tickwire --from-file=auth.key
#   kubectl apply -f docker/fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwire
spec:
  replicas: 2
  template:
    spec:
      # The HTTP port has /metrics, and stays inside the cluster. Browsers need it added here.
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          # One port of the node for both, listed as game-tcp and game-udp.
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: tickwire
              image: tickwire:1.1.0
              # The match begins with its first client. If none has come five minutes after the
              # allocation, the pod shuts down.
              args: [run, arena, --quic, --wait-for, "1", --ticks, "36000",
                     --auth-key, /secrets/auth.key]
              resources:
                requests: {cpu: 250m, memory: 64Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: secrets
              secret: {secretName: tickwire}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwire
spec:
  fleetName: tickwire
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 20
