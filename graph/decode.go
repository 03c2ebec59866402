package graph

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Decode fills the struct that into points to, strictly, by its Form. A key that
// is null or "" is unset, and takes its default. It reports every problem, and
// fills what it can.
func Decode(t *Tree, into any) Problems {
	d := decoder{noun: "key"}
	d.root(t, into)
	return d.problems
}

type decoder struct {
	// noun is what the file calls a struct's key: "setting" or "key".
	noun       string
	field      string
	sees       []string
	problems   Problems
	references []reference
}

// A reference is an expression and its place, kept until the edges say what it may read.
type reference struct {
	expr Expr
	line int
	sees []string
}

func (d *decoder) root(t *Tree, into any) {
	if t.unset() {
		t = newObject(t.Line)
	}
	d.decode(t, FormOf(into), reflect.ValueOf(into).Elem())
}

func (d *decoder) fail(t *Tree, code, format string, args ...any) *Problem {
	d.problems = append(d.problems, Problem{Code: code, Field: d.field, Line: t.Line, Message: fmt.Sprintf(format, args...)})
	return &d.problems[len(d.problems)-1]
}

// invalid reports a value that the current field cannot take.
func (d *decoder) invalid(t *Tree, format string, args ...any) *Problem {
	subject := "this"
	if d.field != "" {
		subject = d.field
	}
	return d.fail(t, "invalid_value", subject+" "+format, args...)
}

func (d *decoder) wrongType(t *Tree, want string) {
	text, isText := t.Scalar.(string)
	switch {
	case isText && strings.Contains(text, "{{"):
		d.invalid(t, "must be %s, and takes no template", want)
	case isText:
		d.invalid(t, "must be %s, not the text %.40q", want, text)
	case want == "text" && t.Kind == Scalar && t.Scalar != nil:
		d.invalid(t, "must be text; put %v in quotes", t.Scalar)
	case t.Kind == Scalar:
		d.invalid(t, "must be %s, not %s", want, t.JSON())
	default:
		d.invalid(t, "must be %s, not %s", want, describe(t.Value()))
	}
}

// text returns a tree's text, or reports that it is something else.
func (d *decoder) text(t *Tree) (string, bool) {
	text, ok := t.Scalar.(string)
	if !ok {
		d.wrongType(t, "text")
	}
	return text, ok
}

// within runs decode with the field path extended by a key or an [index].
func (d *decoder) within(part string, decode func()) {
	outer := d.field
	if outer != "" && !strings.HasPrefix(part, "[") {
		part = "." + part
	}
	d.field += part
	decode()
	d.field = outer
}

func (d *decoder) decode(t *Tree, form *Form, v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if s, ok := v.Addr().Interface().(setting); ok {
		s.decode(d, t)
		return
	}
	switch form.Type {
	case "string":
		d.decodeString(t, form, v)
	case "boolean":
		if b, ok := t.Scalar.(bool); ok {
			v.SetBool(b)
		} else {
			d.wrongType(t, "true or false")
		}
	case "integer", "number":
		d.decodeNumber(t, form, v)
	case "array":
		d.decodeList(t, form, v)
	case "object":
		d.decodeObject(t, form, v)
	}
}

func (d *decoder) decodeString(t *Tree, form *Form, v reflect.Value) {
	text, ok := d.text(t)
	if ok && form.Enum != nil && !slices.Contains(form.Enum, text) {
		d.invalid(t, "must be one of %s, not %.40q", strings.Join(form.Enum, ", "), text).Nearest = Nearest(text, form.Enum)
		return
	}
	v.SetString(text)
}

func (d *decoder) decodeNumber(t *Tree, form *Form, v reflect.Value) {
	n, isFloat := t.Scalar.(float64)
	whole, isWhole := t.Scalar.(int)
	if isWhole {
		n = float64(whole)
	}
	switch {
	case form.Type == "integer" && !isWhole:
		d.wrongType(t, "a whole number")
	case !isWhole && !isFloat:
		d.wrongType(t, "a number")
	case form.Minimum != nil && n < *form.Minimum:
		d.invalid(t, "must be at least %v", *form.Minimum)
	case form.Maximum != nil && n > *form.Maximum:
		d.invalid(t, "must be at most %v", *form.Maximum)
	case form.Type == "integer":
		v.SetInt(int64(whole))
	default:
		v.SetFloat(n)
	}
}

func (d *decoder) decodeList(t *Tree, form *Form, v reflect.Value) {
	if t.Kind == Scalar && form.Items.Enum != nil { // One choice needs no brackets.
		t = &Tree{Line: t.Line, Kind: List, Items: []*Tree{t}}
	}
	if t.Kind != List {
		d.wrongType(t, "a list")
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(t.Items), len(t.Items)))
	for i, item := range t.Items {
		d.within(fmt.Sprintf("[%d]", i), func() { d.decode(item, form.Items, v.Index(i)) })
	}
}

func (d *decoder) decodeObject(t *Tree, form *Form, v reflect.Value) {
	if t.Kind == Scalar && form.Short != "" {
		whole := newObject(t.Line)
		whole.add(form.Short, t)
		t = whole
	}
	if t.Kind != Object {
		d.wrongType(t, "an object")
		return
	}
	if form.Values == nil {
		d.decodeStruct(t, form, v)
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, key := range t.Keys {
		value := reflect.New(v.Type().Elem()).Elem()
		d.within(key, func() { d.decode(t.Fields[key], form.Values, value) })
		v.SetMapIndex(reflect.ValueOf(key), value)
	}
}

func (d *decoder) decodeStruct(t *Tree, form *Form, v reflect.Value) {
	meant := map[string]bool{}
	for _, key := range t.Keys {
		if form.Properties[key] == nil {
			nearest := Nearest(key, form.Order)
			meant[nearest] = true
			d.within(key, func() { d.fail(t.Fields[key], "unknown_"+d.noun, "unknown %s %q", d.noun, d.field).Nearest = nearest })
		}
	}
	outer := d.sees
	for _, key := range form.Order {
		property, written := form.Properties[key], t.Fields[key]
		field := v.FieldByIndex(property.index)
		d.sees = slices.Concat(outer, property.Sees)
		d.within(key, func() {
			switch {
			case !written.unset(), written != nil && field.Type() == reflect.TypeFor[*Tree]():
				d.decode(written, property, field)
			case property.Default != nil:
				fallback, _ := readJSON(property.Default)
				d.decode(fallback, property, field)
			case slices.Contains(form.Required, key) && !meant[key]:
				d.fail(t, "missing_"+d.noun, "%s is required", d.field)
			}
		})
	}
	d.sees = outer
}

// A *Tree field takes what is written, for its owner to read later.

func (*Tree) form() Form { return Form{} }

func (t *Tree) decode(_ *decoder, written *Tree) { *t = *written }
