package graph

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

var (
	// decimal is what counts as a number. The rest stays text, so that 007 and 1_000 lose nothing.
	decimal = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d+)?$`)
	// version12 is a directive that the parser would refuse, though it is 1.2's rules that values are read by.
	version12 = regexp.MustCompile(`\A((?:#.*\s+)*%YAML +1\.)2`)
)

func readYAML(text []byte, stored bool) (*Tree, *Problem) {
	decoder := yaml.NewDecoder(bytes.NewReader(version12.ReplaceAll(text, []byte("${1}1"))))
	reader := yamlReader{text: text, stored: stored, negates: !stored && bytes.Contains(text, []byte("! "))}
	tree := &Tree{Line: 1}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return tree, nil
		} else if err != nil {
			return nil, yamlProblem(text, err)
		}
		next, problem := reader.read(document.Content[0], 0)
		switch {
		case problem != nil:
			return nil, problem
		case next.unset():
		case !tree.unset():
			return nil, syntax(next.Line, "a second YAML document starts here; a file holds one")
		default:
			tree = next
		}
	}
}

type yamlReader struct {
	text   []byte
	stored bool
	// lines is the text by line and column, once something has needed it.
	lines [][]rune
	// negates says that the text has a lone ! somewhere.
	negates bool
	values  int
}

func (r *yamlReader) read(node *yaml.Node, depth int) (*Tree, *Problem) {
	if depth > maxDepth {
		return nil, tooDeep(node.Line)
	}
	// Long text counts for more, so that aliases cannot multiply it.
	if r.values += 1 + len(node.Value)/16; r.values > maxValues {
		return nil, &Problem{Code: "too_large", Line: node.Line, Message: "the file, with what its aliases stand for, has too many values"}
	}
	if node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str" {
		return nil, syntax(node.Line, "the YAML tag %s is not supported; %s", node.Tag, hintNegation)
	}
	if r.dropsNegation(node) {
		return nil, syntax(node.Line, "YAML would drop the !; %s", hintNegation)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return r.read(node.Alias, depth+1)
	case yaml.MappingNode:
		return r.object(node, depth)
	case yaml.SequenceNode:
		list := &Tree{Line: node.Line, Kind: List}
		for _, child := range node.Content {
			item, problem := r.read(child, depth+1)
			if problem != nil {
				return nil, problem
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	}
	return yamlScalar(node)
}

func yamlScalar(node *yaml.Node) (*Tree, *Problem) {
	t := &Tree{Line: node.Line, Scalar: node.Value}
	switch {
	case node.Style != 0: // In quotes, a block, or tagged as text.
	case node.Tag == "!!null":
		t.Scalar = nil
	case node.Tag == "!!bool":
		t.Scalar = strings.EqualFold(node.Value, "true")
	case decimal.MatchString(node.Value):
		var err error
		if t.Scalar, err = number(node.Value); err != nil {
			return nil, syntax(node.Line, "%v; put it in quotes if it is text", err)
		}
	}
	return t, nil
}

func (r *yamlReader) object(node *yaml.Node, depth int) (*Tree, *Problem) {
	object := newObject(node.Line)
	var merged []*Tree
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.MappingNode {
			return nil, syntax(key.Line, quoteTemplates)
		}
		if key.Kind != yaml.ScalarNode {
			return nil, syntax(key.Line, "a key must be plain text")
		}
		if problem := r.misread(node, key, node.Content[i+1]); problem != nil && !r.stored {
			return nil, problem
		}
		value, problem := r.read(node.Content[i+1], depth+1)
		if problem != nil {
			return nil, problem
		}
		switch value.Line = key.Line; {
		case key.Tag == "!!merge" && value.Kind == List:
			merged = append(merged, value.Items...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case !object.add(key.Value, value):
			return nil, duplicate(key.Line, key.Value)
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
