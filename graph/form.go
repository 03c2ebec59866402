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
	Title       string           `json:"title,omitempty" doc:"The label, where the key would make a poor one."`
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
	Kind  string   `json:"x-kind,omitempty" enum:"text,url,value,fields,expression,schema,pattern,duration,model,connection,graph,code,sql,body,auto,effect" doc:"What the value means. text, url, value and fields hold templates. auto is a boolean whose unset state is a third choice. effect is the choice between read and write."`
	Use   string   `json:"x-use,omitempty" enum:"tool,write,rare,rare_tool,rare_write" doc:"When the setting matters: on a tool, on a write, rarely, or rarely on one of those."`

	Titles     []string   `json:"x-titles,omitempty" doc:"A label for each choice of enum, in its order."`
	Unset      string     `json:"x-unset,omitempty" doc:"What holds while it is unset, in words, if it has no default."`
	If         *Condition `json:"x-if,omitempty" doc:"It matters only while this holds."`
	OneOf      string     `json:"x-one-of,omitempty" doc:"The label of a choice among the properties that have the same one. Only one of them may be set."`
	Connection string     `json:"x-connection,omitempty" doc:"The type of connection that it names."`
	Suggest    string     `json:"x-suggest,omitempty" enum:"fields" doc:"What a value that takes any data most often is."`
	Sees       []string   `json:"x-sees,omitempty" doc:"The extra names that its expressions may read. body stands for the nodes of its node's body, and what they read."`

	// index finds a property's field in its struct.
	index []int
}

// Condition is about a setting beside the one that has it. It holds if there is no such setting.
type Condition struct {
	Setting string   `json:"setting"`
	Is      []string `json:"is,omitempty" doc:"Its value or its default is one of these. With none, it is set and is not false."`
}

// A setting is a type that reads itself from a document.
type setting interface {
	form() Form
	decode(d *decoder, t *Tree)
}

var forms sync.Map // reflect.Type to *Form

// FormOf derives the form of what v points to. A field's tags are json, title, help, default, unset,
// enum, titles, min, max, required, kind, connection, suggest, use, if, oneof, sees and short. The result is shared.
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
	form.index, form.Sees = field.Index, strings.Fields(tag.Get("sees"))
	form.Description, form.Use = tag.Get("help"), tag.Get("use")
	form.Title, form.Unset, form.Suggest = tag.Get("title"), tag.Get("unset"), tag.Get("suggest")
	form.OneOf, form.Connection, form.If = tag.Get("oneof"), tag.Get("connection"), condition(tag.Get("if"))
	form.Minimum, form.Maximum = bound(tag.Get("min")), bound(tag.Get("max"))
	if kind := tag.Get("kind"); kind != "" {
		form.Kind = kind
	}
	if enum := tag.Get("enum"); enum != "" {
		cmp.Or(form.Items, form).Enum = strings.Split(enum, ",")
	}
	if titles := tag.Get("titles"); titles != "" {
		cmp.Or(form.Items, form).Titles = strings.Split(titles, "|")
	}
	if text := tag.Get("default"); text != "" {
		if form.Type == "string" {
			text = strconv.Quote(text)
		}
		form.Default = json.RawMessage(text)
	}
	return form
}

// condition reads a tag such as webhook, or op=set,add_if_new.
func condition(tag string) *Condition {
	switch setting, values, compares := strings.Cut(tag, "="); {
	case compares:
		return &Condition{Setting: setting, Is: strings.Split(values, ",")}
	case setting != "":
		return &Condition{Setting: setting}
	}
	return nil
}

func bound(tag string) *float64 {
	n, err := strconv.ParseFloat(tag, 64)
	if err != nil {
		return nil
	}
	return &n
}
