# The canvas is committed, so the build needs only Go. It cross-compiles, so no platform is emulated.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
# The image's Go may be older than the one that go.mod names.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -tags nomsgpack -trimpath -ldflags="-s -w -X main.release=$VERSION" -o /out/tenon ./cmd/tenon && mkdir /out/data

# Alpine brings the root certificates, and wget for the health check.
FROM alpine:3.22
COPY --from=build /out/tenon /usr/local/bin/tenon
COPY --from=build --chown=10001:10001 /out/data /data
USER 10001:10001
ENV TENON_ADDR=0.0.0.0:7300 TENON_DATA=/data
VOLUME /data
EXPOSE 7300
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:7300/readyz"]
ENTRYPOINT ["tenon"]
CMD ["serve"]
