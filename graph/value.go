package graph

import (
	"fmt"
	"maps"
	"slices"
)

// Value is a setting that holds any data, with templates in its texts. A text that
// is exactly one expression keeps the type of that expression's value.
type Value struct {
	set      bool
	kind     Kind
	literal  any
	template Template
	items    []Value
	fields   Fields
}

// Fields is a setting that holds an object of Values, such as a query.
type Fields map[string]Value

// Literal returns a Value that is just this text.
func Literal(text string) Value {
	if text == "" {
		return Value{}
	}
	return Value{set: true, template: Template{[]part{{text: text}}}}
}

func (*Value) form() Form { return Form{Kind: "value"} }

func (v *Value) decode(d *decoder, t *Tree) {
	*v = Value{set: true, kind: t.Kind}
	switch text, _ := t.Scalar.(string); {
	case t.Kind == Object:
		v.fields.decode(d, t)
	case t.Kind == List:
		v.items = make([]Value, len(t.Items))
		for i, item := range t.Items {
			d.within(fmt.Sprintf("[%d]", i), func() { v.items[i].decode(d, item) })
		}
	case text != "":
		v.template = d.template(t, text)
	default:
		v.literal = t.Scalar
	}
}

func (*Fields) form() Form { return Form{Type: "object", Kind: "fields"} }

func (f *Fields) decode(d *decoder, t *Tree) {
	if t.Kind != Object {
		d.invalid(t, "must be an object of names and values, not %s", describe(t.Value()))
		return
	}
	*f = make(Fields, len(t.Keys))
	for _, key := range t.Keys {
		var value Value
		d.within(key, func() { value.decode(d, t.Fields[key]) })
		(*f)[key] = value
	}
}

// IsSet reports whether a value was written.
func (v Value) IsSet() bool { return v.set }

// LeadingText returns what stands before the first expression, if the value is written as text.
func (v Value) LeadingText() string {
	if !v.template.IsSet() {
		return ""
	}
	return v.template.parts[0].text
}

// Template returns the value's text as written. It is unset if the value is written as anything else.
func (v Value) Template() Template { return v.template }

// Items returns the value's items, if it is written as a list.
func (v Value) Items() ([]Value, bool) { return v.items, v.kind == List }

// Fields returns the value's fields, if it is written as an object.
func (v Value) Fields() (Fields, bool) { return v.fields, v.kind == Object }

// IsExpression reports whether the value is just one expression, and so may be of any type.
func (v Value) IsExpression() bool {
	_, ok := v.template.only()
	return ok
}

// IsRaw reports whether the value is just one expression, whose result the author wrapped in raw().
func (v Value) IsRaw(env Env) bool {
	e, ok := v.template.only()
	if ok {
		_, ok, _ = e.EvalRaw(env)
	}
	return ok
}

// Render returns the data, in the types of ParseJSON. Unset, it is nil.
func (v Value) Render(env Env) (any, error) {
	if e, ok := v.template.only(); ok {
		return e.Eval(env)
	}
	switch env = env.metered(); {
	case v.template.IsSet():
		return v.template.Render(env)
	case v.kind == Object:
		return v.fields.Render(env)
	case v.kind == List:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			var err error
			if items[i], err = item.Render(env); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return v.literal, nil
}

// Render returns the object, less each key whose value is an argument that the model left out.
func (f Fields) Render(env Env) (map[string]any, error) {
	object, env := make(map[string]any, len(f)), env.metered()
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if e, ok := f[key].template.only(); ok && e.leftOut(env) {
			continue
		}
		var err error
		if object[key], err = f[key].Render(env); err != nil {
			return nil, err
		}
	}
	return object, nil
}

// Is reports whether the value is exactly one expression, which reads as this one when spelled uniformly.
func (v Value) Is(expression string) bool {
	e, ok := v.template.only()
	return ok && e.canonical == expression
}

// Templates returns what a value holds, if it is unset, a text or a list of texts.
func (v Value) Templates() (templates []Template, ok bool) {
	if v.template.IsSet() {
		return []Template{v.template}, true
	}
	for _, item := range v.items {
		more, ok := item.Templates()
		if !ok {
			return nil, false
		}
		templates = append(templates, more...)
	}
	return templates, v.fields == nil && (v.literal == nil || v.literal == "")
}
