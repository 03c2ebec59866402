package web

import (
	"net/http"
	"sync"
	"time"
)

// sharedWriter lets keep-alives go between the library's events, so that a proxy does not give a long call up.
type sharedWriter struct {
	http.ResponseWriter
	mu sync.Mutex
}

func (w *sharedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // A writer with no deadlines can still stream.
	return w.ResponseWriter.Write(data)
}

func (w *sharedWriter) FlushError() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return http.NewResponseController(w.ResponseWriter).Flush()
}
