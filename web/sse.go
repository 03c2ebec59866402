package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"tenon/runtime"
)

const eventStream = "text/event-stream"

// describeStream gives the schema of each event of a stream.
func describeStream() *huma.MediaType {
	text := func(description string) *huma.Schema {
		return &huma.Schema{Type: huma.TypeString, Description: description}
	}
	return &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{
		"id": text("Where to resume."), "event": text("Its type."), "data": text("JSON."),
	}}}
}

// sseViewer writes server-sent events.
type sseViewer struct{ w http.ResponseWriter }

func openEvents(c *gin.Context) sseViewer {
	c.Header("Content-Type", eventStream)
	c.Header("X-Accel-Buffering", "no")
	return sseViewer{c.Writer}
}

func (v sseViewer) send(update runtime.Update) error {
	var text []byte
	for _, event := range update.Events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		// A provisional event has no id, so a reader resumes from the last committed one.
		if event.Seq > 0 {
			text = fmt.Appendf(text, "id: %d\n", event.Seq)
		}
		text = fmt.Appendf(text, "event: %s\ndata: %s\n\n", event.Type, data)
	}
	return v.write(text)
}

func (v sseViewer) ping() error { return v.write([]byte(": keep-alive\n\n")) }

func (v sseViewer) write(text []byte) error {
	control := http.NewResponseController(v.w)
	// A writer with no deadlines can still stream.
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err := v.w.Write(text); err != nil {
		return err
	}
	return control.Flush()
}
