package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const problemType = "application/problem+json"

// httpProblem is every error answer, as RFC 9457 has it.
type httpProblem struct {
	Title    string          `json:"title"`
	Status   int             `json:"status"`
	Code     string          `json:"code" doc:"Stable name of the cause."`
	Detail   string          `json:"detail"`
	Problems graph.Problems  `json:"problems,omitempty" doc:"What is wrong with a document."`
	Node     string          `json:"node,omitempty" doc:"The node that a refusal is about."`
	Details  json.RawMessage `json:"details,omitempty"`

	retryAfter time.Duration
}

// after says when the request may be made again.
func (p *httpProblem) after(wait time.Duration) *httpProblem {
	p.retryAfter = wait
	return p
}

func (p *httpProblem) Error() string { return p.Detail }

// GetStatus gives huma the answer's status.
func (p *httpProblem) GetStatus() int { return p.Status }

// GetHeaders tells the client when to try a refused request again.
func (p *httpProblem) GetHeaders() http.Header {
	if p.retryAfter > 0 {
		return http.Header{"Retry-After": {strconv.Itoa(int(math.Ceil(p.retryAfter.Seconds())))}}
	}
	if p.Code == "queue_full" || p.Code == "unavailable" {
		return http.Header{"Retry-After": {"5"}}
	}
	return nil
}

// ContentType gives huma the answer's type.
func (*httpProblem) ContentType(string) string { return problemType }

func refuse(status int, code, format string, args ...any) *httpProblem {
	return &httpProblem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func invalidRequest(format string, args ...any) *httpProblem {
	return refuse(http.StatusUnprocessableEntity, "invalid_request", format, args...)
}

func notFound(format string, args ...any) *httpProblem {
	return refuse(http.StatusNotFound, "not_found", format, args...)
}

// missing says what the store did not find. Other errors, and nil, pass through.
func missing(err error, format string, args ...any) error {
	if errors.Is(err, store.ErrNotFound) {
		return notFound(format, args...)
	}
	return err
}

// refuseDocument names the first error in its detail, and lists every problem.
func refuseDocument(code, lead string, problems graph.Problems) *httpProblem {
	p := refuse(http.StatusUnprocessableEntity, code, "%s", lead)
	p.Problems = problems
	for _, problem := range problems {
		if !problem.Warning {
			p.Detail += fmt.Sprintf(": line %d: %s", max(problem.Line, 1), problem.String())
			break
		}
	}
	return p
}

// problem turns any error into an answer. The cause of an internal one goes only to the log.
func (s *Server) problem(ctx context.Context, operation string, err error) *httpProblem {
	if p, ok := errors.AsType[*httpProblem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*nodes.Error](err); ok && refusal.Code != "internal" {
		return fromRefusal(refusal)
	}
	switch {
	case errors.Is(err, store.ErrBadText):
		return invalidRequest("%s", store.ErrBadText)
	case errors.Is(err, store.ErrLastAdmin):
		return refuse(http.StatusConflict, "last_admin", "%s: make someone else an admin first", store.ErrLastAdmin)
	case errors.Is(err, store.ErrUnknownOutcome):
		s.log.WarnContext(ctx, "request failed", "operation", operation, "error", err)
		return refuse(http.StatusServiceUnavailable, "outcome_unknown", "%s: look before you repeat the request", store.ErrUnknownOutcome)
	case errors.Is(err, store.ErrUnavailable):
		s.log.WarnContext(ctx, "request failed", "operation", operation, "error", err)
		return refuse(http.StatusServiceUnavailable, "unavailable", "%s; the server's log has the cause", store.ErrUnavailable)
	case ctx.Err() != nil:
		return refuse(http.StatusServiceUnavailable, "interrupted", "the request ended before its answer was ready")
	}
	s.log.ErrorContext(ctx, "request failed", "operation", operation, "error", err)
	return refuse(http.StatusInternalServerError, "internal", "the server failed; its log has the cause")
}

// fromRefusal keeps the code that the runtime gave.
func fromRefusal(e *nodes.Error) *httpProblem {
	status := http.StatusUnprocessableEntity
	switch e.Code {
	case "not_found":
		status = http.StatusNotFound
	case "already_decided", "run_ended", "not_failed", "already_retried", "stale_evidence", "connection_in_file", "runs_unfinished":
		status = http.StatusConflict
	case "queue_full":
		status = http.StatusTooManyRequests
	case "outcome_unknown":
		status = http.StatusServiceUnavailable
	case "invalid_graph":
		var problems graph.Problems
		if json.Unmarshal(e.Details, &problems) == nil {
			return refuseDocument(e.Code, "the graph cannot run", problems)
		}
	}
	p := refuse(status, e.Code, "%s", e.Message)
	p.Node, p.Details = e.Node, e.Details
	return p
}

// frameworkProblem words the errors that huma finds before a handler runs. It
// leaves the offending values out, since one may be a secret.
func frameworkProblem(status int, message string, errs ...error) huma.StatusError {
	var causes []string
	for _, err := range errs {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			causes = append(causes, detail.Location+": "+detail.Message)
		}
	}
	if len(causes) > 0 {
		message = strings.Join(causes, "; ")
	}
	switch status {
	case http.StatusRequestEntityTooLarge:
		return refuse(status, "body_too_large", "%s", message)
	case http.StatusRequestTimeout:
		return bodyTooSlow()
	case http.StatusUnprocessableEntity:
		return invalidRequest("%s", message)
	}
	// What is left is a body that is missing, is not JSON, or broke off.
	return refuse(http.StatusBadRequest, "invalid_body", "%s", message)
}

// fail answers an error that arose outside a huma handler.
func (s *Server) fail(c *gin.Context, err error) {
	abort(c, s.problem(c.Request.Context(), c.Request.Method+" "+c.FullPath(), err))
}

// deny answers an error in the shape of the protocol that the request's path is in.
func (s *Server) deny(c *gin.Context, err error) {
	if !inFolder(c.Request, chatPrefix) || c.Writer.Written() {
		s.fail(c, err)
		return
	}
	p := s.problem(c.Request.Context(), c.Request.Method+" "+c.FullPath(), err)
	maps.Copy(c.Writer.Header(), p.GetHeaders())
	// OpenAI's clients would otherwise repeat some requests, and each would be a new run.
	c.Header("X-Should-Retry", "false")
	c.AbortWithStatusPureJSON(chatErrorOf(p))
}

func abort(c *gin.Context, p *httpProblem) {
	if c.Writer.Written() {
		c.Abort()
		return
	}
	maps.Copy(c.Writer.Header(), p.GetHeaders())
	c.Header("Content-Type", problemType)
	c.AbortWithStatusPureJSON(p.Status, p)
}
