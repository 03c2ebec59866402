package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
)

// OpenAPI returns the API's description, as committed in openapi.json. It declares the
// routes afresh, so that what it adds to their schemas changes no server's validation.
func OpenAPI() ([]byte, error) {
	doc := (&Server{gate: newGate(Config{})}).declare(gin.New()).OpenAPI()
	l := leniency{doc.Components.Schemas, map[*huma.Schema]bool{}}
	for _, item := range doc.Paths {
		for _, op := range []*huma.Operation{item.Get, item.Put, item.Post, item.Patch, item.Delete} {
			if op != nil {
				l.describe(op)
			}
		}
	}
	text, err := json.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), err
}

var description = sync.OnceValues(OpenAPI)

func (s *Server) serveOpenAPI(c *gin.Context) {
	text, err := description()
	if err != nil {
		s.fail(c, err)
		return
	}
	c.Data(http.StatusOK, "application/json", text)
}

// leniency describes what huma accepts and does not say: an empty parameter, or a field that is null, counts as left out.
type leniency struct {
	schemas huma.Registry
	seen    map[*huma.Schema]bool
}

func (l leniency) describe(op *huma.Operation) {
	for _, param := range op.Parameters {
		switch {
		case param.Required:
		case param.In == "query":
			param.AllowEmptyValue = true
		case param.Schema.Type != huma.TypeString || param.Schema.Enum != nil:
			param.Schema = &huma.Schema{AnyOf: []*huma.Schema{param.Schema, {Type: huma.TypeString, Enum: []any{""}}}}
		}
	}
	if op.RequestBody != nil && op.RequestBody.Content["application/json"] != nil {
		l.allowNull(op.RequestBody.Content["application/json"].Schema)
	}
}

func (l leniency) allowNull(schema *huma.Schema) {
	if schema != nil && schema.Ref != "" {
		schema = l.schemas.SchemaFromRef(schema.Ref)
	}
	if schema == nil || l.seen[schema] {
		return
	}
	l.seen[schema] = true
	values, _ := schema.AdditionalProperties.(*huma.Schema)
	l.allowNull(values)
	l.allowNull(schema.Items)
	for name, field := range schema.Properties {
		switch l.allowNull(field); {
		case slices.Contains(schema.Required, name):
		case field.Ref != "" || field.Enum != nil:
			schema.Properties[name] = &huma.Schema{Description: field.Description, AnyOf: []*huma.Schema{field, {Type: "null"}}}
		case field.Type != "":
			field.Nullable = true
		}
	}
}
