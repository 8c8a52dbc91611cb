# UNTESTED: no container engine has run this file.
# docker compose --file docs/deploy/compose.yml up --build
name: assay
services:
  assay:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    command: [serve, --addr, "0.0.0.0:8080", --public-url, "${ASSAY_URL:-http://localhost:8080}"]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    restart: unless-stopped
    stop_grace_period: 30s
    # The default profiles forbid the sandbox, and without it a repo's commands can read /data.
    # These options allow it, and weaken the container's own walls. See docs/operations/install.md.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    cap_drop: [ALL]
    environment:
      ASSAY_SANDBOX: required
volumes:
  data:
