# UNTESTED: no container engine has built or run this file.
# From the top of the repository: docker build --file docs/deploy/Dockerfile --tag assay .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags '-s -w' -o /assay ./cmd/assay

# Add the toolchains that your repos' commands need to this stage.
FROM node:22-bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates chromium-headless-shell fonts-liberation git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home assay \
 && install -d -o assay -g assay -m 0700 /data
COPY --from=build /assay /usr/local/bin/assay
USER assay
WORKDIR /home/assay
ENV ASSAY_DATA=/data
RUN assay doctor --install
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then(reply => process.exit(reply.ok ? 0 : 1))"]
# tini reaps what a repo's commands leave behind.
ENTRYPOINT ["tini", "--", "assay"]
CMD ["serve", "--addr", "0.0.0.0:8080", "--public-url", "http://localhost:8080"]
