package graph

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// decimal is what counts as a number. The rest stays text, so that 007 and 1_000 lose nothing.
var decimal = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d+)?$`)

const quoteTemplates = `a value that starts with {{ needs quotes around it: "{{ … }}"`

type yamlReader struct {
	anchors map[string]ast.Node
	values  int
}

func readYAML(text []byte) (*Tree, *Problem) {
	tokens := lexer.Tokenize(string(text))
	if problem := checkTokens(tokens); problem != nil {
		return nil, problem
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return nil, syntax(located.GetToken().Position.Line, "%s", located.GetMessage())
	} else if err != nil {
		return nil, syntax(1, "%v", err)
	}
	var body ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			return nil, syntax(lineOf(document.Body), "a second YAML document starts here; a file holds one")
		}
		body = document.Body
	}
	if body == nil {
		return &Tree{Line: 1}, nil
	}
	return (&yamlReader{anchors: map[string]ast.Node{}}).read(body, 0)
}

// checkTokens refuses deep nesting before the parser spends time on it, and names the commonest slip.
func checkTokens(tokens token.Tokens) *Problem {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.MappingStartType, token.SequenceStartType:
			if depth++; t.Type == token.MappingStartType && t.NextType() == token.MappingStartType {
				return syntax(t.Position.Line, quoteTemplates)
			}
		case token.MappingEndType, token.SequenceEndType:
			depth = max(depth-1, 0)
		}
		opensBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType
		if depth > maxDepth || opensBlock && t.Position.Column > 8*maxDepth {
			return tooDeep(t.Position.Line)
		}
	}
	return nil
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func (r *yamlReader) read(node ast.Node, depth int) (*Tree, *Problem) {
	line := lineOf(node)
	if depth > maxDepth {
		return nil, tooDeep(line)
	}
	if r.values++; r.values > maxValues {
		return nil, &Problem{Code: "too_large", Line: line, Message: "the file's aliases stand for too many values"}
	}
	switch node := node.(type) {
	case *ast.MappingNode:
		return r.object(node.Values, line, depth)
	case *ast.MappingValueNode:
		return r.object([]*ast.MappingValueNode{node}, line, depth)
	case *ast.SequenceNode:
		list := &Tree{Line: line, Kind: List}
		for _, value := range node.Values {
			item, problem := r.read(value, depth+1)
			if problem != nil {
				return nil, problem
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	case *ast.AnchorNode:
		r.anchors[node.Name.GetToken().Value] = node.Value
		return r.read(node.Value, depth)
	case *ast.AliasNode:
		name := node.Value.GetToken().Value
		if r.anchors[name] == nil {
			return nil, syntax(line, "no anchor &%s comes before *%[1]s; text that starts with * needs quotes", name)
		}
		return r.read(r.anchors[name], depth+1)
	case *ast.TagNode:
		if _, ok := node.Value.(ast.ScalarNode); ok && node.Start.Value == "!!str" {
			return &Tree{Line: line, Scalar: node.Value.GetToken().Value}, nil
		}
		return nil, syntax(line, "the YAML tag %s is not supported; text that starts with ! needs quotes", node.Start.Value)
	}
	return r.scalar(node)
}

func (r *yamlReader) scalar(node ast.Node) (*Tree, *Problem) {
	line, text := lineOf(node), node.GetToken().Value
	switch node := node.(type) {
	case *ast.NullNode:
		return &Tree{Line: line}, nil
	case *ast.BoolNode:
		return &Tree{Line: line, Scalar: node.Value}, nil
	case *ast.LiteralNode:
		text = node.Value.Value
	}
	// Long text counts for more, so that aliases cannot multiply it.
	r.values += len(text) / 16
	kind := node.GetToken().Type
	isText := kind == token.SingleQuoteType || kind == token.DoubleQuoteType || node.Type() == ast.LiteralType
	if isText || !decimal.MatchString(text) {
		return &Tree{Line: line, Scalar: text}, nil
	}
	n, err := number(text)
	if err != nil {
		return nil, syntax(line, "%v; put it in quotes if it is text", err)
	}
	return &Tree{Line: line, Scalar: n}, nil
}

func (r *yamlReader) object(pairs []*ast.MappingValueNode, line, depth int) (*Tree, *Problem) {
	object := newObject(line)
	var merged []*Tree
	for _, pair := range pairs {
		value, problem := r.read(pair.Value, depth+1)
		if problem != nil {
			return nil, problem
		}
		value.Line = lineOf(pair.Key)
		switch key := pair.Key.(type) {
		case *ast.MergeKeyNode:
			if merged = append(merged, value.Items...); value.Kind != List {
				merged = append(merged, value)
			}
		case *ast.MappingKeyNode, *ast.AliasNode, *ast.AnchorNode, *ast.TagNode:
			return nil, syntax(value.Line, "a key must be plain text, not %s", strings.ToLower(key.Type().String()))
		default:
			if name := key.GetToken().Value; !object.add(name, value) {
				return nil, duplicate(value.Line, name)
			}
		}
	}
	for _, other := range merged {
		if other.Kind != Object {
			return nil, syntax(other.Line, "<< merges objects only")
		}
		for _, key := range other.Keys {
			object.add(key, other.Fields[key])
		}
	}
	return object, nil
}
