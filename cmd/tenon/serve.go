package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"tenon/nodes/builtin"
	"tenon/web"
)

// requestGrace is how long a stopping server waits for clients that are still sending or reading.
const requestGrace = 3 * time.Second

type serveCommand struct {
	Addr string `env:"TENON_ADDR" default:"127.0.0.1:7300" help:"Where to listen. Port 0 takes a free one."`
	Data string `env:"TENON_DATA" default:"./tenon-data" help:"The folder of the SQLite database and the secret key. It is not used with --database."`
	engineFlags
	connectionsFlag
	guardFlags
}

// Help is shown under the command's usage.
func (serveCommand) Help() string {
	return "TENON_ADMIN_KEY is an admin API key, valid while it is set. " +
		"TENON_SECRET_KEY (32 characters or more) encrypts connections, in place of a generated file in the data folder."
}

// Validate refuses empty values, which would mean every interface and no database.
func (c serveCommand) Validate() error {
	if err := checkAddr("--addr (TENON_ADDR)", c.Addr); err != nil {
		return err
	}
	if c.Data == "" {
		return errors.New("--data (TENON_DATA) must name a folder")
	}
	return c.check()
}

// Run serves until a signal.
func (c serveCommand) Run(base context.Context) (err error) {
	listener, err := listen("--addr", c.Addr)
	if err != nil {
		return err
	}
	sys, err := c.open(base, c.Data, c.connectionsFlag)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.store.Close()) }()
	service, err := c.operate(base, sys)
	if err != nil {
		return err
	}

	ctx, stop := service.untilSignal(base)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	// The site ends its long polls and streams with ctx, so none holds the shutdown up.
	site, err := web.New(ctx, web.Config{
		Store: sys.store, Engine: sys.engine, Connections: sys.connections, Types: builtin.Registry(),
		AdminKey: strings.TrimSpace(os.Getenv("TENON_ADMIN_KEY")), Log: sys.log,
		TrustedProxies: c.proxies(), RateLimit: int(c.RateLimit), PublicURL: c.PublicURL,
	})
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	if err := service.warnOfConnections(base); err != nil {
		return err
	}
	token, err := site.SetupToken(base)
	if err != nil {
		return err
	}

	server := service.httpServer(service.watched(site))
	group.Go(func() error { return service.work(ctx, c.greeting(listener, token)) })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(base, requestGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			return server.Close()
		}
		return nil
	})
	return group.Wait()
}

// greeting says where the server is, with the link that makes the first admin if there is a token for that.
func (c serveCommand) greeting(listener net.Listener, token string) string {
	addr := listener.Addr().(*net.TCPAddr)
	url, reach := "http://"+addr.String(), ""
	if addr.IP.IsUnspecified() {
		url, reach = fmt.Sprint("http://localhost:", addr.Port), " (on every network interface)"
	}
	text := "Tenon is serving at " + url + reach + "\n"
	if token != "" {
		text += "Make the first admin with this one-time link: " + cmp.Or(strings.TrimRight(c.PublicURL, "/"), url) + "/setup#" + token + "\n"
	}
	return text
}
