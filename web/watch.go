package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
	"github.com/gorilla/websocket"

	"tenon/runtime"
)

const (
	// pongTimeout is how long a viewer may answer no ping before it counts as gone.
	pongTimeout  = 4 * keepAlive
	closeTimeout = time.Second
)

type watchInput struct {
	ID    string `path:"id"`
	After int    `query:"after" minimum:"0" doc:"Leave out the events up to this seq."`
}

func (s *Server) watchRoutes(api huma.API) {
	op := orLimited(ownRun, viewers(operation("watchRun", "GET /runs/{id}/watch", "Follow a run over a WebSocket")))
	op.DefaultStatus = http.StatusSwitchingProtocols
	op.Responses["101"] = response[runtime.Update](api, "Each message is an update. The socket closes with 1000 once the run has ended.", "application/json")
	handle(s, api, op, s.watch)
}

func (s *Server) watch(ctx context.Context, in *watchInput) (*huma.StreamResponse, error) {
	if _, err := s.store.Run(ctx, in.ID); err != nil {
		return nil, missing(err, noRun, in.ID)
	}
	return raw(func(c *gin.Context) {
		conn, ok := upgrade(c)
		if !ok {
			return
		}
		defer func() { _ = conn.Close() }()
		ctx, gone := context.WithCancel(ctx)
		go func() {
			defer gone()
			listen(conn)
		}()
		code := closeCode(s.follow(ctx, c, in.ID, in.After, socketViewer{conn}))
		if conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(closeTimeout)) != nil {
			return
		}
		// Closing before the viewer has answered could reset the connection, and lose what it has not read.
		select {
		case <-ctx.Done():
		case <-s.life.Done():
		case <-time.After(writeTimeout):
		}
	}), nil
}

// upgrade answers a request that it refuses. By the library's default, it refuses an Origin that is not the Host.
func upgrade(c *gin.Context) (*websocket.Conn, bool) {
	upgrader := websocket.Upgrader{Error: func(_ http.ResponseWriter, _ *http.Request, status int, reason error) {
		if status == http.StatusForbidden {
			abort(c, crossOrigin())
			return
		}
		abort(c, refuse(http.StatusBadRequest, "websocket_required", "%v", reason))
	}}
	conn, err := upgrader.Upgrade(c.Writer, c.Request, nil)
	return conn, err == nil
}

// listen takes pongs until the viewer closes or falls silent. A viewer has nothing else to say.
func listen(conn *websocket.Conn) {
	alive := func(string) error { return conn.SetReadDeadline(time.Now().Add(pongTimeout)) }
	conn.SetPongHandler(alive)
	conn.SetReadLimit(512)
	for err := alive(""); err == nil; {
		_, _, err = conn.ReadMessage()
	}
}

func closeCode(err error) int {
	switch {
	case err == nil:
		return websocket.CloseNormalClosure
	case errors.Is(err, errLeft):
		return websocket.CloseGoingAway
	}
	return websocket.CloseInternalServerErr
}

// socketViewer writes each update as one message.
type socketViewer struct{ conn *websocket.Conn }

func (v socketViewer) send(update runtime.Update) error {
	if err := v.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return v.conn.WriteJSON(update)
}

// ping also sends an empty update, since a browser's script cannot see pings, and must tell a quiet run from a dead line.
func (v socketViewer) ping() error {
	if err := v.send(runtime.Update{Events: []runtime.Event{}}); err != nil {
		return err
	}
	return v.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout))
}
