package graph

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Form is the JSON Schema of a settings struct. Decode validates against it,
// the canvas draws it, and the node reference is written from it.
type Form struct {
	// Type is empty where any JSON value will do.
	Type        string           `json:"type,omitempty"`
	Description string           `json:"description,omitempty"`
	Default     json.RawMessage  `json:"default,omitempty"`
	Enum        []string         `json:"enum,omitempty"`
	Minimum     *float64         `json:"minimum,omitempty"`
	Maximum     *float64         `json:"maximum,omitempty"`
	Items       *Form            `json:"items,omitempty"`
	Properties  map[string]*Form `json:"properties,omitempty"`
	Required    []string         `json:"required,omitempty"`
	// Values is the form of each value of an object whose keys are the author's.
	Values *Form `json:"additionalProperties,omitempty"`

	Order []string `json:"x-order,omitempty" doc:"The properties in the order to show them."`
	Short string   `json:"x-short,omitempty" doc:"The property that the object stands for when it is written as plain text."`
	Kind  string   `json:"x-kind,omitempty" enum:"text,url,value,fields,expression,schema,pattern,duration,model,connection,graph,code,sql,body,auto" doc:"What the value means. text, url, value and fields hold templates. auto is a boolean whose unset state is a third choice."`
	Use   string   `json:"x-use,omitempty" enum:"tool,write,rare" doc:"When the setting matters: on a tool, on a write, or rarely."`

	// index finds a property's field in its struct, and sees lists the extra names that its expressions may read.
	index []int
	sees  []string
}

// A setting is a type that reads itself from a document.
type setting interface {
	form() Form
	decode(d *decoder, t *Tree)
}

var forms sync.Map // reflect.Type to *Form

// FormOf derives the form of what v points to. A field's tags are json, help,
// default, enum, min, max, required, kind, use, sees and short. The result is shared.
func FormOf(v any) *Form {
	t := reflect.TypeOf(v).Elem()
	form, ok := forms.Load(t)
	if !ok {
		form, _ = forms.LoadOrStore(t, derive(t))
	}
	return form.(*Form)
}

func derive(t reflect.Type) *Form {
	if s, ok := reflect.New(t).Interface().(setting); ok {
		return new(s.form())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return derive(t.Elem())
	case reflect.String:
		return &Form{Type: "string"}
	case reflect.Bool:
		return &Form{Type: "boolean"}
	case reflect.Int:
		return &Form{Type: "integer"}
	case reflect.Float64:
		return &Form{Type: "number"}
	case reflect.Slice:
		return &Form{Type: "array", Items: derive(t.Elem())}
	case reflect.Map:
		return &Form{Type: "object", Values: derive(t.Elem())}
	case reflect.Struct:
		return deriveStruct(t)
	}
	panic("graph: no form for " + t.String())
}

func deriveStruct(t reflect.Type) *Form {
	form := &Form{Type: "object", Properties: map[string]*Form{}}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		form.Properties[name] = deriveField(field)
		form.Order = append(form.Order, name)
		if field.Tag.Get("short") == "true" {
			form.Short = name
		}
		if field.Tag.Get("required") == "true" {
			form.Required = append(form.Required, name)
		}
	}
	return form
}

func deriveField(field reflect.StructField) *Form {
	form, tag := derive(field.Type), field.Tag
	form.index, form.sees = field.Index, strings.Fields(tag.Get("sees"))
	form.Description, form.Use = tag.Get("help"), tag.Get("use")
	form.Minimum, form.Maximum = bound(tag.Get("min")), bound(tag.Get("max"))
	if kind := tag.Get("kind"); kind != "" {
		form.Kind = kind
	}
	if enum := tag.Get("enum"); enum != "" {
		cmp.Or(form.Items, form).Enum = strings.Split(enum, ",")
	}
	if text := tag.Get("default"); text != "" {
		if form.Type == "string" {
			text = strconv.Quote(text)
		}
		form.Default = json.RawMessage(text)
	}
	return form
}

func bound(tag string) *float64 {
	n, err := strconv.ParseFloat(tag, 64)
	if err != nil {
		return nil
	}
	return &n
}
