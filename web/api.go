package web

import (
	"context"
	"reflect"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
)

// gin and huma take these settings only as package variables.
func init() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false
	huma.NewError = frameworkProblem
}

// declare adds every operation to the router.
func (s *Server) declare(router *gin.Engine) huma.API {
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalBody}
	api := humagin.NewWithGroup(router, router.Group(prefix, assumeJSON), huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info:    &huma.Info{Title: "Tenon", Version: "1", Description: "Graphs, their runs, and the decisions that runs wait for."},
			Servers: []*huma.Server{{URL: prefix}},
			Components: &huma.Components{SecuritySchemes: map[string]*huma.SecurityScheme{
				"key":     {Type: "http", Scheme: "bearer"},
				"session": {Type: "apiKey", In: "cookie", Name: sessionCookie},
			}},
			Security: []map[string][]string{{"key": {}}, {"session": {}}},
		},
		Formats: map[string]huma.Format{"application/json": format, "json": format},
		// A misspelt ?wait or filter would otherwise be ignored in silence.
		RejectUnknownQueryParameters: true,
	})
	s.sessionRoutes(api)
	s.accountRoutes(api)
	s.peopleRoutes(api)
	s.invitationRoutes(api)
	s.keyRoutes(api)
	s.auditRoutes(api)
	s.connectionRoutes(api)
	s.authorizationRoutes(api)
	s.checkRoutes(api)
	s.graphRoutes(api)
	s.graphFileRoutes(api)
	s.renameRoutes(api)
	s.versionRoutes(api)
	s.startRoutes(api)
	s.runRoutes(api)
	s.questionRoutes(api)
	s.recoveryRoutes(api)
	s.memoryRoutes(api)
	s.erasureRoutes(api)
	s.eventRoutes(api)
	s.streamRoutes(api)
	s.watchRoutes(api)
	s.fileRoutes(api)
	s.curlRoutes(api)
	s.previewRoutes(api)
	s.hookStateRoutes(api)
	s.triggerRoutes(api)
	s.caseRoutes(api)
	s.evalRoutes(api)
	return api
}

// operation begins the declaration of a route, such as "GET /runs/{id}".
func operation(id, route, summary string) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	return huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary,
		MaxBodyBytes: smallBody,
		Responses:    map[string]*huma.Response{},
	}
}

var pathParam = regexp.MustCompile(`\{(\w+)\}`)

// handle declares an operation. Whatever error its handler returns is answered as a problem.
func handle[I, O any](s *Server, api huma.API, op huma.Operation, handler func(context.Context, *I) (*O, error)) {
	op.Responses["default"] = response[httpProblem](api, "A problem", problemType)
	op.BodyReadTimeout = s.bodyTimeout
	op = extend(op, accessExtension, accessOf(&op))
	s.gate.allow(op.Method, prefix+pathParam.ReplaceAllString(op.Path, ":$1"), accessOf(&op))
	op.Middlewares = append(op.Middlewares, s.refuseUnread(op))
	action, audits := op.Extensions[auditExtension].(string)
	if audits {
		op.Middlewares = append(op.Middlewares, s.beginAudit(action))
	}
	huma.Register(api, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handler(ctx, in)
		if audits && err == nil {
			err = s.store.SettleAudit(ctx)
		}
		if err != nil {
			return nil, s.problem(ctx, op.OperationID, err)
		}
		return out, nil
	})
}

// response describes an answer that huma cannot infer from a handler's type.
func response[T any](api huma.API, description, contentType string) *huma.Response {
	schema := api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
	return &huma.Response{Description: description, Content: map[string]*huma.MediaType{contentType: {Schema: schema}}}
}

// raw is an answer that is written without huma.
func raw(write gin.HandlerFunc) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) { write(humagin.Unwrap(ctx)) }}
}

// reply is an answer that is only a body.
type reply[T any] struct{ Body T }

// nothing is a request or an answer that carries nothing.
type nothing struct{}

type idInput struct {
	ID string `path:"id"`
}

// Paging is the parameters that choose a page of a list. huma reads only an embedded struct that is exported.
type Paging struct {
	Cursor string `query:"cursor" format:"uuid" doc:"The next_cursor of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// list keeps an empty list from being written as null.
func list[S ~[]E, E any](items S) S {
	if items == nil {
		return S{}
	}
	return items
}

// assumeJSON overrides the declared type of a body, since curl calls every body
// a form. Documents are read as bytes, so YAML is not affected. A file keeps its type.
func assumeJSON(c *gin.Context) {
	if c.FullPath() != prefix+"/files" {
		c.Request.Header.Set("Content-Type", "application/json")
	}
}
