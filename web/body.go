package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"tenon/graph"
)

// Limits on a request's body. A document's is graph.MaxFileSize.
const (
	largeBody   = 4 << 20 // a run's input, or a decision
	smallBody   = 64 << 10
	bodyTimeout = time.Minute
	// maxNesting has room for the deepest input that a run takes, and for the request around it.
	maxNesting = 512
	// maxValues is as many as a largeBody has room for. A body that may be larger is so for its files.
	maxValues = largeBody / 2
	// maxParts bounds a delivery's parts, and a message's files: each may be a write.
	maxParts = 256
)

// expectBody bounds the time that any body may take, since the server waits even for one that no handler reads.
func (s *Server) expectBody(c *gin.Context) {
	if c.Request.ContentLength != 0 {
		setBodyDeadline(c, s.bodyTimeout)
	}
}

// setBodyDeadline holds until the body has been read to its end, and so cuts no wait short.
func setBodyDeadline(c *gin.Context, within time.Duration) {
	_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(within)) // A writer with no deadlines can still answer.
}

// readBody reads a body that huma does not. One that says that it is too large is refused unread.
func readBody(c *gin.Context, limit int64) ([]byte, error) {
	if encoding := c.GetHeader("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, refuse(http.StatusUnsupportedMediaType, "unsupported_type", "send the body with no Content-Encoding")
	}
	if c.Request.ContentLength > limit {
		return nil, bodyTooLarge(limit)
	}
	body, err := io.ReadAll(io.LimitReader(c.Request.Body, limit+1))
	switch {
	case int64(len(body)) > limit:
		return nil, bodyTooLarge(limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, bodyTooSlow()
	case err != nil:
		return nil, badBody("the body broke off")
	}
	return body, nil
}

// refuseUnread does the same for a body that huma would read as far as its limit.
func (s *Server) refuseUnread(op huma.Operation) func(huma.Context, func(huma.Context)) {
	return func(request huma.Context, next func(huma.Context)) {
		if c := humagin.Unwrap(request); c.Request.ContentLength > op.MaxBodyBytes {
			s.fail(c, bodyTooLarge(op.MaxBodyBytes))
			return
		}
		next(request)
	}
}

func bodyTooLarge(limit int64) error {
	size := fmt.Sprint(limit>>20, " MiB")
	if limit < 1<<20 {
		size = fmt.Sprint(limit>>10, " KiB")
	}
	return refuse(http.StatusRequestEntityTooLarge, "body_too_large", "the body is larger than %s", size)
}

func bodyTooSlow() *httpProblem {
	return refuse(http.StatusRequestTimeout, "body_timeout", "the body did not arrive in time")
}

func badBody(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_body", format, args...)
}

// checkBounds takes one pass over JSON, before a decoder recurses into it.
func checkBounds(text []byte) error {
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '[' || c == '{':
			if depth++; depth > maxNesting {
				return fmt.Errorf("values are nested more than %d deep", maxNesting)
			}
		case c == ']' || c == '}':
			depth--
		case c == ',':
			if values++; values > maxValues {
				return fmt.Errorf("it has more than %d values", maxValues)
			}
		}
	}
	return nil
}

// unmarshalBody reads one JSON value, after any BOM, and makes no number a float.
func unmarshalBody(data []byte, into any) error {
	text, err := graph.Text(data)
	if err != nil {
		return errors.New("it is not UTF-8 text")
	}
	if err := checkBounds(text); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("not JSON at byte %d: %w", syntax.Offset, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be the %.40s", mismatch.Field, mismatch.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON ends too soon")
	}
	if err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more text after the JSON value")
	}
	return nil
}
