package graph

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Kind is the kind of a Tree.
type Kind int

// The kinds.
const (
	Scalar Kind = iota
	List
	Object
)

// Tree is a parsed file, or a part of one, with its lines and the order of its keys.
type Tree struct {
	// Line is where the value starts or, in an object, where its key stands.
	Line   int
	Kind   Kind
	Scalar any
	Items  []*Tree
	Keys   []string
	Fields map[string]*Tree
}

func newObject(line int) *Tree {
	return &Tree{Line: line, Kind: Object, Fields: map[string]*Tree{}}
}

// add reports false if the key is taken.
func (t *Tree) add(key string, value *Tree) bool {
	if t.Fields[key] != nil {
		return false
	}
	t.Keys, t.Fields[key] = append(t.Keys, key), value
	return true
}

// Get returns an object's field, or nil. It may be called on nil.
func (t *Tree) Get(key string) *Tree {
	if t == nil {
		return nil
	}
	return t.Fields[key]
}

func (t *Tree) unset() bool {
	return t == nil || t.Kind == Scalar && (t.Scalar == nil || t.Scalar == "")
}

// lineOf finds a path such as cases[1].port, or as much of it as is written.
func (t *Tree) lineOf(path string) int {
	for _, key := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		next := t.Get(key)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(t.Items) {
			next = t.Items[i]
		}
		if next == nil {
			break
		}
		t = next
	}
	return t.Line
}

// Value returns the tree as data, in the types that ParseJSON gives.
func (t *Tree) Value() any {
	switch {
	case t == nil:
		return nil
	case t.Kind == List:
		items := make([]any, len(t.Items))
		for i, item := range t.Items {
			items[i] = item.Value()
		}
		return items
	case t.Kind == Object:
		fields := make(map[string]any, len(t.Fields))
		for key, field := range t.Fields {
			fields[key] = field.Value()
		}
		return fields
	}
	return t.Scalar
}

// Mapped copies a tree, with each of its items or fields changed, in their order.
func (t *Tree) Mapped(change func(*Tree) *Tree) *Tree {
	c := &Tree{Line: t.Line, Kind: t.Kind, Scalar: t.Scalar, Items: slices.Clone(t.Items), Keys: slices.Clone(t.Keys), Fields: maps.Clone(t.Fields)}
	for i, item := range c.Items {
		c.Items[i] = change(item)
	}
	for _, key := range c.Keys {
		c.Fields[key] = change(c.Fields[key])
	}
	return c
}

// JSON encodes the tree with its keys in the file's order.
func (t *Tree) JSON() json.RawMessage {
	var b bytes.Buffer
	t.write(&b)
	return b.Bytes()
}

func (t *Tree) write(b *bytes.Buffer) {
	switch {
	case t == nil || t.Kind == Scalar:
		b.Write(JSON(t.Value()))
	case t.Kind == List:
		b.WriteByte('[')
		for i, item := range t.Items {
			if i > 0 {
				b.WriteByte(',')
			}
			item.write(b)
		}
		b.WriteByte(']')
	default:
		b.WriteByte('{')
		for i, key := range t.Keys {
			if i > 0 {
				b.WriteByte(',')
			}
			b.Write(JSON(key))
			b.WriteByte(':')
			t.Fields[key].write(b)
		}
		b.WriteByte('}')
	}
}
