package graph

import (
	"errors"
	"fmt"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// Names that only a metered expression can use.
const (
	meterName   = "$meter"
	chargeFunc  = "$charge"
	matchesFunc = "$matches"
)

const (
	// nodeSteps is what one operation of a predicate costs, and nodeBytes one item that it puts in a list or an object.
	nodeSteps, nodeBytes = 2, 2 * valueBytes
	// zoneSteps is for reading a time zone's file.
	zoneSteps = 1000
	// maxPattern bounds a regular expression with its repeats written out.
	maxPattern = 20_000
	maxCutset  = 1000
)

// What the functions do with their arguments and results. Any other only scans text.
var (
	copiers = strings.Fields("raw toJSON string keys values toPairs round floor ceil int uniq flatten " + sumFunc)
	walkers = strings.Fields("join max min mean median sort reverse concat fromPairs merge")
	makers  = strings.Fields("upper lower split splitAfter replace repeat join toBase64 fromBase64 sort reverse concat fromPairs merge " + sliceFunc)
	// The library knows the types of these results, and passes them on by those.
	timeFuncs = strings.Fields("date duration timezone")
)

// costs rewrites an expression, after strict, so that each operation whose cost depends on data is charged to a meter.
// The library counts only some of the memory, and no time.
type costs struct {
	// needed says that the expression now reads the meter.
	needed bool
}

func (c *costs) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		steps, bytes := weight(n.Node)
		turn := c.charged(func(m *meter, _ any) error { return m.spend(steps, bytes) }, &ast.NilNode{})
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{turn, n.Node}}
	case *ast.PairNode:
		c.wrap(scanned, &n.Key)
	case *ast.BinaryNode:
		c.operator(node, n)
	case *ast.BuiltinNode:
		c.function(node, n.Name, n.Arguments)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			c.function(node, name.Value, n.Arguments)
		} else {
			c.wrapAll(copied, n.Arguments)
		}
	}
}

func (c *costs) operator(node *ast.Node, n *ast.BinaryNode) {
	switch n.Operator {
	case "==", "!=", "<", ">", "<=", ">=", "startsWith", "endsWith":
		if !isLiteral(n.Left) { // These stop at the end of the smaller side.
			c.wrap(walked, &n.Right)
		}
	case "contains":
		c.wrap(scanned, &n.Left)
	case "in":
		if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
			return // The library compares with its ends, or else counts its items.
		}
		c.wrap(scanned, &n.Left)
		c.wrap(searched, &n.Right)
	case "matches":
		pattern := n.Right
		if written, ok := pattern.(*ast.StringNode); ok {
			compiled, err := compilePattern(written.Value)
			if _, bad := errors.AsType[*resyntax.Error](err); bad {
				return // The library reports it.
			}
			if err == nil {
				pattern = &ast.ConstantNode{Value: compiled}
			}
		}
		c.needed = true
		ast.Patch(node, call(matchesFunc, &ast.IdentifierNode{Value: meterName}, n.Left, pattern))
	}
}

func (c *costs) function(node *ast.Node, name string, args []ast.Node) {
	switch {
	case name == fieldFunc:
		c.wrap(scanned, &args[2])
	case name == mathFunc:
		if args[0].(*ast.StringNode).Value == "+" && !isNumber(args[1]) && !isNumber(args[2]) {
			c.wrap(made, node)
		}
	case name == "fromJSON":
		c.wrapAll(made, args)
		c.wrap(copied, node)
	case name == "trim" && len(args) == 2:
		c.wrap(func(m *meter, text any) error {
			whole, _ := text.(string)
			return m.spend(len(whole), 0)
		}, &args[0])
		args[1] = c.charged(shortCutset, args[1])
	case name == "sortBy" || name == "groupBy":
		if key, ok := args[min(1, len(args)-1)].(*ast.PredicateNode); ok {
			c.wrap(copied, &key.Node)
		}
	case slices.Contains(copiers, name):
		c.wrapAll(copied, args)
	case slices.Contains(walkers, name):
		c.wrapAll(walked, args)
	case !slices.ContainsFunc(args, isPredicate):
		c.wrapAll(scanned, args)
	}
	if slices.Contains(makers, name) {
		c.wrap(made, node)
	}
}

func shortCutset(_ *meter, characters any) error {
	if text, _ := characters.(string); len(text) > maxCutset {
		return fmt.Errorf("trim takes at most %d bytes of characters to remove", maxCutset)
	}
	return nil
}

func (c *costs) wrapAll(by charge, nodes []ast.Node) {
	for i := range nodes {
		c.wrap(by, &nodes[i])
	}
}

// wrap charges for a node's value, unless the source's own length bounds that.
func (c *costs) wrap(by charge, node *ast.Node) {
	builtin, isBuiltin := (*node).(*ast.BuiltinNode)
	if !isLiteral(*node) && (!isBuiltin || !slices.Contains(timeFuncs, builtin.Name)) {
		ast.Patch(node, c.charged(by, *node))
	}
}

func (c *costs) charged(by charge, value ast.Node) ast.Node {
	c.needed = true
	return call(chargeFunc, &ast.ConstantNode{Value: by}, &ast.IdentifierNode{Value: meterName}, value)
}

func isPredicate(node ast.Node) bool {
	_, ok := node.(*ast.PredicateNode)
	return ok
}

func isNumber(node ast.Node) bool {
	switch node.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return true
	}
	return false
}

func isLiteral(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.NilNode, *ast.BoolNode, *ast.StringNode, *ast.ConstantNode:
		return true
	case *ast.ArrayNode:
		return !slices.ContainsFunc(n.Nodes, func(item ast.Node) bool { return !isLiteral(item) })
	}
	return isNumber(node)
}

// weight is what one turn of a predicate costs, apart from the sizes of its data.
func weight(body ast.Node) (steps, bytes int) {
	ast.Walk(&body, visit(func(node ast.Node) {
		switch steps += nodeSteps; n := node.(type) {
		case *ast.StringNode:
			steps += len(n.Value) / bytesPerStep
		case *ast.ArrayNode:
			if !isLiteral(n) {
				bytes += nodeBytes * len(n.Nodes)
			}
		case *ast.MapNode:
			bytes += objectBytes + nodeBytes*len(n.Pairs)
		case *ast.BuiltinNode:
			if n.Name == "timezone" || n.Name == "date" && len(n.Arguments) > 2 {
				steps += zoneSteps
			} else if n.Name == "date" {
				steps += zoneSteps / 10
			}
		}
	}))
	return steps, bytes
}

// A sizedPattern knows how many states a match can be in at each byte.
type sizedPattern struct {
	re   *regexp.Regexp
	size int
}

func compilePattern(source string) (sizedPattern, error) {
	tooLong := fmt.Errorf("the pattern, with its repeats written out, is longer than %d characters", maxPattern)
	if len(source) > maxPattern {
		return sizedPattern{}, tooLong
	}
	parsed, err := resyntax.Parse(source, resyntax.Perl)
	if err != nil {
		return sizedPattern{}, err
	}
	size := patternSize(parsed)
	if size > maxPattern {
		return sizedPattern{}, tooLong
	}
	re, err := regexp.Compile(source)
	return sizedPattern{re, size}, err
}

func patternSize(re *resyntax.Regexp) int {
	size := 1
	if re.Op == resyntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += patternSize(sub)
	}
	return size * max(re.Min, re.Max, 1)
}

// matches is the operator, charged for its worst case before it starts.
func matches(m *meter, subject, pattern any) (any, error) {
	if subject == nil || pattern == nil {
		return false, nil
	}
	text, isText := subject.(string)
	source, isSource := pattern.(string)
	compiled, isCompiled := pattern.(sizedPattern)
	if !isText || !isSource && !isCompiled {
		return nil, errors.New("matches takes two texts")
	}
	if isSource {
		var err error
		if compiled, err = compilePattern(source); err != nil {
			return nil, err
		}
		m.steps += 200 + 30*(len(source)+compiled.size)
	}
	if err := m.spend(len(text)*(4+compiled.size)/4, 0); err != nil {
		return nil, err
	}
	return compiled.re.MatchString(text), nil
}
