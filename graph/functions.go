package graph

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm/runtime"
)

// raw marks a value that its template must not escape.
type raw struct{ value any }

// functions adds raw, backs what strict rewrites, and replaces the built-ins that
// would differ between replays, lose digits, count bytes, compare all pairs, or print Go's notation.
var functions = []expr.Option{
	expr.Function(fieldFunc, func(args ...any) (any, error) {
		return args[0].(func(from, key any) (any, error))(args[1], args[2])
	}),
	expr.Function(mathFunc, func(args ...any) (any, error) { return arithmetic(args[0].(string), args[1], args[2]) }),
	expr.Function(sliceFunc, func(args ...any) (any, error) { return slice(args[0], args[1], args[2], args[3].(bool)) }),
	expr.Function(chargeFunc, func(args ...any) (any, error) { return args[2], args[0].(charge)(args[1].(*meter), args[2]) }),
	expr.Function(matchesFunc, func(args ...any) (any, error) { return matches(args[0].(*meter), args[1], args[2]) }, new(func(any, any, any) bool)),
	expr.Function("uniq", func(args ...any) (any, error) { return uniq(args[0]) }, new(func(any) []any)),
	unary(sumFunc, sum),
	unary("round", toWhole(math.Round)),
	unary("floor", toWhole(math.Floor)),
	unary("ceil", toWhole(math.Ceil)),
	unary("int", func(v any) (any, error) {
		if text, ok := v.(string); ok {
			return strconv.Atoi(text)
		}
		return toWhole(math.Trunc)(v)
	}),
	inCharacters("indexOf", strings.Index),
	inCharacters("lastIndexOf", strings.LastIndex),
	unary("raw", func(v any) (any, error) { return raw{v}, nil }),
	unary("toJSON", func(v any) (any, error) { return string(JSON(v)), nil }),
	unary("fromJSON", func(v any) (any, error) {
		text, ok := v.(string)
		if !ok {
			return nil, fmt.Errorf("fromJSON takes text, not %s", describe(v))
		}
		return ParseJSON([]byte(text))
	}),
	unary("string", func(v any) (any, error) {
		if v == nil {
			return nil, errors.New("string was given nil; use ?? for a default")
		}
		return AsText(v), nil
	}),
	inKeyOrder("keys", func(key string, _ any) any { return key }),
	inKeyOrder("values", func(_ string, value any) any { return value }),
	inKeyOrder("toPairs", func(key string, value any) any { return []any{key, value} }),
}

// unary declares a function of one argument, which it gets as plain data.
func unary(name string, fn func(any) (any, error)) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) {
		v, err := plain(args[0])
		if err != nil {
			return nil, err
		}
		return fn(v)
	}, new(func(any) any))
}

func inKeyOrder(name string, item func(key string, value any) any) expr.Option {
	return unary(name, func(v any) (any, error) {
		object, ok := v.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("%s takes an object, not %s", name, describe(v))
		}
		items := make([]any, 0, len(object))
		for _, key := range slices.Sorted(maps.Keys(object)) {
			items = append(items, item(key, object[key]))
		}
		return items, nil
	})
}

func sum(v any) (total any, err error) {
	items, ok := v.([]any)
	if !ok {
		return nil, fmt.Errorf("sum takes a list, not %s", describe(v))
	}
	total = 0
	for _, item := range items {
		if total, err = arithmetic("+", total, item); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func uniq(list any) (any, error) {
	items, kept, seen := reflect.ValueOf(list), []any{}, map[string]bool{}
	if items.Kind() != reflect.Slice {
		return nil, fmt.Errorf("uniq takes a list, not %s", describe(list))
	}
	for _, item := range items.Seq2() {
		data, err := plain(item.Interface())
		if err != nil {
			return nil, err
		}
		if key := string(JSON(data)); !seen[key] {
			kept, seen[key] = append(kept, item.Interface()), true
		}
	}
	return kept, nil
}

// slice counts text in characters, as len does.
func slice(v, from, to any, optional bool) (any, error) {
	switch text, isText := v.(string); {
	case isText:
		return string(runtime.Slice([]rune(text), from, to).([]rune)), nil
	case v == nil && optional:
		return nil, nil
	case reflect.ValueOf(v).Kind() != reflect.Slice:
		return nil, fmt.Errorf("only text or a list can be sliced, not %s", describe(v))
	}
	return runtime.Slice(v, from, to), nil
}

func inCharacters(name string, index func(text, part string) int) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) {
		text, isText := args[0].(string)
		part, isPart := args[1].(string)
		if !isText || !isPart {
			return nil, fmt.Errorf("%s takes two texts", name)
		}
		at := index(text, part)
		if at < 0 {
			return at, nil
		}
		return utf8.RuneCountInString(text[:at]), nil
	}, new(func(any, any) int))
}
