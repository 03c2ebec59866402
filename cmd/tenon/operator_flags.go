package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"tenon/graph"
	"tenon/runtime"
)

// minRetention is far longer than an upload waits for its run, or a run holds a file that it has not committed.
const minRetention = 24 * time.Hour

// operatorFlags are shared by the commands that work the queue. Their zero value logs as text, and does nothing else.
type operatorFlags struct {
	LogFormat   string `env:"TENON_LOG_FORMAT" default:"text" enum:"text,json" help:"text or json."`
	LogLevel    string `env:"TENON_LOG_LEVEL" default:"info" enum:"debug,info,warn,error" help:"debug, info, warn or error. debug has a line for every run."`
	MetricsAddr string `env:"TENON_METRICS_ADDR" placeholder:"HOST:PORT" help:"Where to serve /metrics, /readyz and /healthz, with no key. Keep it private."`
	Retention   period `env:"TENON_RETENTION" placeholder:"30d" help:"Delete runs this long after they end. By default they are kept for ever."`
	NotifyURL   string `env:"TENON_NOTIFY_URL" placeholder:"URL" help:"A webhook to tell when a run fails or waits for a person. It needs TENON_NOTIFY_SECRET and --public-url."`
	PublicURL   string `env:"TENON_PUBLIC_URL" placeholder:"URL" help:"Where people open the canvas, for links."`
}

type period struct{ time.Duration }

// UnmarshalText reads --retention.
func (p *period) UnmarshalText(text []byte) (err error) {
	if p.Duration, err = graph.ParseDuration(string(text)); err == nil && p.Duration < minRetention {
		return errors.New("must be 1d or more; leave it out to keep runs for ever")
	}
	return err
}

func (f operatorFlags) check() error {
	if f.MetricsAddr != "" {
		if err := checkAddr("--metrics-addr (TENON_METRICS_ADDR)", f.MetricsAddr); err != nil {
			return err
		}
	}
	if f.PublicURL != "" && !isWebAddress(f.PublicURL) {
		return fmt.Errorf("--public-url (TENON_PUBLIC_URL) must be a URL such as https://tenon.example.com, not %q", f.PublicURL)
	}
	_, err := f.notifier()
	return err
}

func checkAddr(flag, addr string) error {
	_, port, err := net.SplitHostPort(addr)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return fmt.Errorf("%s must be HOST:PORT, such as 127.0.0.1:7300, not %q", flag, addr)
	}
	return nil
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func (f operatorFlags) logger() *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // With none it stays info.
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

func (f operatorFlags) notifier() (*runtime.Notifier, error) {
	switch {
	case f.NotifyURL == "":
		return nil, nil
	case !isWebAddress(f.NotifyURL): // It may hold a token, so it is not quoted.
		return nil, errors.New("--notify-url (TENON_NOTIFY_URL) must be a URL that begins with http:// or https://")
	case f.PublicURL == "":
		return nil, errors.New("--notify-url needs --public-url (TENON_PUBLIC_URL), for its links to runs")
	}
	n, err := runtime.NewNotifier(f.NotifyURL, strings.TrimSpace(os.Getenv("TENON_NOTIFY_SECRET")), f.PublicURL)
	if err != nil {
		return nil, fmt.Errorf("--notify-url needs TENON_NOTIFY_SECRET: %w", err)
	}
	return n, nil
}
