package telemetry

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"tenon/nodes/outbound"
)

// Collector is where traces go: an otlptrace.Client for OTLP over HTTP. OpenTelemetry's own would link gRPC in.
type Collector struct {
	address   string
	header    http.Header
	timeout   time.Duration
	transport *http.Transport
}

// CollectorFrom reads the OTEL_ variables. It returns nil if they ask for no traces. No error quotes a value, which may be a secret.
func CollectorFrom(getenv func(string) string) (*Collector, error) {
	setting := func(name string) string {
		return strings.TrimSpace(cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), getenv("OTEL_EXPORTER_OTLP_"+name)))
	}
	exporters := strings.Split(strings.ReplaceAll(cmp.Or(getenv("OTEL_TRACES_EXPORTER"), "otlp"), " ", ""), ",")
	if setting("ENDPOINT") == "" || !slices.Contains(exporters, "otlp") || strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true") {
		return nil, nil
	}
	if setting("PROTOCOL") == "grpc" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_PROTOCOL is grpc, and Tenon speaks http/protobuf: name the collector's HTTP port, usually 4318")
	}
	address, err := url.Parse(setting("ENDPOINT"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be a URL that begins with http:// or https://")
	}
	if getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") == "" {
		address = address.JoinPath("v1/traces")
	}
	c := &Collector{address: address.String(), timeout: 10 * time.Second}
	if c.header, err = headersIn(setting("HEADERS")); err != nil {
		return nil, err
	}
	if c.header.Set("Content-Type", "application/x-protobuf"); setting("COMPRESSION") == "gzip" {
		c.header.Set("Content-Encoding", "gzip")
	}
	if ms, err := strconv.Atoi(setting("TIMEOUT")); err == nil && ms > 0 {
		c.timeout = time.Duration(ms) * time.Millisecond
	}
	trust, err := tlsConfig(setting("CERTIFICATE"), setting("CLIENT_CERTIFICATE"), setting("CLIENT_KEY"))
	if err != nil {
		return nil, err
	}
	c.transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: outbound.Typed().Dial, TLSClientConfig: trust, IdleConnTimeout: time.Minute}
	return c, nil
}

func headersIn(list string) (http.Header, error) {
	header := http.Header{}
	for pair := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, escaped, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !found || err != nil {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must be NAME=VALUE,NAME=VALUE, with the values percent-encoded")
		}
		header.Set(strings.TrimSpace(name), value)
	}
	return header, nil
}

func tlsConfig(authority, certificate, key string) (*tls.Config, error) {
	config := &tls.Config{}
	if authority != "" {
		pem, err := os.ReadFile(authority)
		if config.RootCAs = x509.NewCertPool(); err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errors.Join(errors.New("OTEL_EXPORTER_OTLP_CERTIFICATE must name a PEM file of certificates"), err)
		}
	}
	if certificate != "" || key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE and _CLIENT_KEY: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// Start implements otlptrace.Client.
func (*Collector) Start(context.Context) error { return nil }

// Stop implements otlptrace.Client.
func (c *Collector) Stop(context.Context) error {
	c.transport.CloseIdleConnections()
	return nil
}

// UploadTraces implements otlptrace.Client. It tries again, within its timeout, while the collector is away or busy.
func (c *Collector) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	// On the wire, this is an ExportTraceServiceRequest.
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	if c.header.Get("Content-Encoding") == "gzip" {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(body) // A buffer takes all.
		_ = w.Close()
		body = packed.Bytes()
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for pause := 200 * time.Millisecond; ; pause *= 2 {
		again, err := c.post(ctx, body)
		if !again {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func (c *Collector) post(ctx context.Context, body []byte) (again bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header = c.header
	response, err := c.transport.RoundTrip(request) // It follows no redirect, so the headers stay with the collector.
	if err != nil {
		return true, err
	}
	if _ = response.Body.Close(); response.StatusCode/100 == 2 {
		return false, nil
	}
	passing := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	return slices.Contains(passing, response.StatusCode), fmt.Errorf("the collector answered %d", response.StatusCode)
}
