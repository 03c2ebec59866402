package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/graph"
	"tenon/runtime"
)

// Standpoint is a node of a draft, and the data to see it with. huma takes the fields only of an exported embedded type.
type Standpoint struct {
	Document json.RawMessage            `json:"document" doc:"A graph's document. It may have problems."`
	Node     string                     `json:"node" doc:"The node's path, such as each/helper."`
	Run      string                     `json:"run,omitempty" doc:"The run whose data is read."`
	Pins     map[string]json.RawMessage `json:"pins,omitempty" doc:"Results that stand in for the run's, by path."`
	Item     int                        `json:"item,omitempty" minimum:"0" doc:"Which item or turn of the frame around the node. Other frames are at their first."`
}

type previewRequest struct {
	Standpoint
	Kind  string          `json:"kind" enum:"text,url,value,entry,expression,sql" doc:"The setting's x-kind, or entry for one value in an object."`
	Value json.RawMessage `json:"value" doc:"The setting as written."`
	Sees  []string        `json:"sees,omitempty" doc:"The x-sees of the setting, and of those around it."`
}

type preview struct {
	Status  string `json:"status" enum:"rendered,failed,no_data,left_out"`
	Value   any    `json:"value" doc:"What it renders to."`
	Cut     bool   `json:"cut,omitempty" doc:"The value is large, so only the start of its long texts and lists is here."`
	Message string `json:"message,omitempty" doc:"Why it was not rendered."`
}

type functionList struct {
	Functions []graph.Function `json:"functions"`
}

func (s *Server) previewRoutes(api huma.API) {
	large := func(op huma.Operation) huma.Operation {
		op.MaxBodyBytes = graph.MaxFileSize + largeBody
		return builders(op)
	}
	handle(s, api, large(operation("readVantage", "POST /vantage", "Show what a draft's node can read, with a run's data")), s.readVantage)
	handle(s, api, large(operation("previewSetting", "POST /preview", "Render one setting with a run's data, and run nothing")), s.previewSetting)
	handle(s, api, viewers(operation("listFunctions", "GET /functions", "List the common functions of expressions")), listFunctions)
}

func listFunctions(context.Context, *nothing) (*reply[functionList], error) {
	return &reply[functionList]{functionList{graph.Glossary}}, nil
}

func (s *Server) vantage(ctx context.Context, in Standpoint) (*runtime.Vantage, error) {
	sketch, ok := graph.SketchOf(in.Document, s.types, in.Node)
	if !ok {
		return nil, refuse(http.StatusUnprocessableEntity, "unknown_node", "the document has no node %.80q", in.Node)
	}
	at := runtime.Standpoint{Sketch: sketch, Run: in.Run, Item: in.Item, Pins: make(map[string]any, len(in.Pins))}
	for path, pin := range in.Pins {
		value, err := graph.ParseJSON(pin)
		if err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_pin", "the pin of %.80s cannot be read: %v", path, err)
		}
		at.Pins[path] = value
	}
	return s.engine.Vantage(ctx, at)
}

func (s *Server) readVantage(ctx context.Context, in *struct{ Body Standpoint }) (*reply[*runtime.Vantage], error) {
	v, err := s.vantage(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	for i := range v.Readings {
		v.Readings[i].Value, v.Readings[i].Cut = glimpse(v.Readings[i].Value)
	}
	v.Output.Value, v.Output.Cut = glimpse(v.Output.Value)
	return &reply[*runtime.Vantage]{v}, nil
}

func (s *Server) previewSetting(ctx context.Context, in *struct{ Body previewRequest }) (*reply[preview], error) {
	written, problems := graph.Parse(in.Body.Value)
	if problems != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_value", "value cannot be read: %s", problems[0].Message)
	}
	v, err := s.vantage(ctx, in.Body.Standpoint)
	if err != nil {
		return nil, err
	}
	env, unknown := v.Env(in.Body.Sees)
	value, err := graph.Preview(in.Body.Kind, written, env, unknown)
	_, lacksData := errors.AsType[*graph.NoDataError](err)
	answer := preview{Status: "failed"}
	switch {
	case err == nil:
		answer.Status = "rendered"
		answer.Value, answer.Cut = glimpse(value)
		return &reply[preview]{answer}, nil
	case lacksData:
		answer.Status = "no_data"
	case errors.Is(err, graph.ErrLeftOut):
		answer.Status = "left_out"
	}
	answer.Message = err.Error()
	return &reply[preview]{answer}, nil
}
